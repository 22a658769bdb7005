package io.octex.files.hits;

import java.io.Closeable;
import java.io.IOException;

/** Turns hits into the bytes of one file format. Closing it ends the file and closes its stream. */
interface HitsEncoder extends Closeable {
  void write(HitsBlock block) throws IOException;
}
