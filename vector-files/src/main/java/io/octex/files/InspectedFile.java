package io.octex.files;

import io.octex.files.io.DataFile;
import io.octex.files.row.IdKind;
import io.octex.files.spi.Format;
import io.octex.lattice.data.InvalidInputException;

/** One file of an input. */
record InspectedFile(DataFile file, Format format, Format.Contents contents) {
  int dimension() {
    return contents.dimension().orElseThrow();
  }

  IdKind ids() {
    return contents.ids();
  }

  InvalidInputException differs(Object own, InspectedFile other, Object others) {
    return file.location()
        .invalid("has " + own + ", but " + other.file().location() + " has " + others);
  }
}
