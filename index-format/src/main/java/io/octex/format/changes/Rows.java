package io.octex.format.changes;

import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.data.Ids;
import java.io.Serializable;
import java.nio.FloatBuffer;
import java.util.Arrays;

/**
 * Whole rows, as a user gave them. Not to be changed.
 *
 * @param vectors one after another, and neither prepared nor rounded
 */
public record Rows(Ids ids, float[] vectors, ColumnBlock columns) implements Serializable {
  public int size() {
    return ids.size();
  }

  public float[] vector(int row) {
    int dimension = vectors.length / size();
    return Arrays.copyOfRange(vectors, row * dimension, (row + 1) * dimension);
  }

  /** A copy of these rows, in this order. */
  public Rows select(int... rows) {
    int dimension = vectors.length / Math.max(1, size());
    FloatBuffer values = FloatBuffer.allocate(rows.length * dimension);
    for (int row : rows) {
      values.put(vectors, row * dimension, dimension);
    }
    return new Rows(ids.select(rows), values.array(), columns.select(rows));
  }
}
