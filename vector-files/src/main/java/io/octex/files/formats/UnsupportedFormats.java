package io.octex.files.formats;

import io.octex.files.formats.matrix.WordVectors;
import io.octex.files.formats.parquet.ParquetFormat;
import io.octex.files.io.Location;
import io.octex.lattice.data.OptionName;
import java.util.Optional;

/** Files that often hold vectors but are not read, and how to get each in. */
final class UnsupportedFormats {
  private static final String AS_TABLE =
      "; save it as Parquet, or make it a Spark table and use " + OptionName.TABLE;

  private UnsupportedFormats() {}

  /** One line for the user, if the name or the first bytes show what the file is. */
  static Optional<String> advice(Location file, String head) {
    if (file.hasExtension(".npz")) {
      return Optional.of(
          "this is a NumPy archive, which is not read; unzip it and give the vectors' .npy file");
    }
    if (file.hasExtension(".safetensors")) {
      return Optional.of(
          "this is a safetensors file, which is not read; load the tensor and save it as .npy with numpy.save");
    }
    if (file.hasExtension(".orc") || (head.startsWith("ORC") && head.contains("\0"))) {
      return Optional.of("this is ORC, which is not read" + AS_TABLE);
    }
    if (file.hasExtension(".avro") || head.startsWith("Obj\1")) {
      return Optional.of("this is Avro, which is not read" + AS_TABLE);
    }
    if (head.startsWith(ParquetFormat.MAGIC)) {
      return Optional.of("this is Parquet under an unknown extension; end its name in .parquet");
    }
    return WordVectors.advice(head);
  }
}
