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

  Rows select(int[] rows) {
    Ids chosen = new Ids(ids.type());
    FloatBuffer values = FloatBuffer.allocate(rows.length * (vectors.length / Math.max(1, size())));
    for (int row : rows) {
      chosen.add(ids, row);
      values.put(vector(row));
    }
    return new Rows(chosen, values.array(), columns.select(rows));
  }
}
