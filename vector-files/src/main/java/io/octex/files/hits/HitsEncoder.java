package io.octex.files.hits;

import io.octex.lattice.data.Hits;
import io.octex.lattice.data.Ids;
import java.io.Closeable;
import java.io.IOException;

/** Turns hits into the bytes of one file format. Closing it ends the file and closes its stream. */
interface HitsEncoder extends Closeable {
  void write(Ids queryIds, Hits hits) throws IOException;
}
