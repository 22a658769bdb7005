package io.octex.runtime.segment;

import io.octex.lattice.engine.VectorSource;
import io.octex.runtime.column.ScratchFile;

/**
 * The prepared vectors of a flat segment, off the heap.
 *
 * @param order for each position, the place of its vector in the file
 */
record FlatVectors(ScratchFile file, int vectorBytes, int[] order)
    implements VectorSource, AutoCloseable {
  @Override
  public void copy(int position, byte[] target, int offset) {
    file.copy((long) order[position] * vectorBytes, target, offset, vectorBytes);
  }

  @Override
  public void close() {
    file.close();
  }
}
