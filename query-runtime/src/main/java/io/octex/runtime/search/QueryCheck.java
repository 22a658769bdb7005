package io.octex.runtime.search;

import io.octex.lattice.engine.QueryVectors;
import io.octex.lattice.model.VectorFormat;

/** Refuses queries that cannot be searched for. */
public final class QueryCheck {
  private QueryCheck() {}

  /**
   * Checks a run of them. Those on a GPU are fetched only if their length is in doubt, and the
   * first for the dimension that they all have.
   */
  public static void run(QueryVectors vectors, int first, int end, VectorFormat format) {
    float[] scratch = new float[format.dimension()];
    for (int query = first; query < end; query++) {
      boolean onHost = vectors.gpuAddress(query) == 0;
      if (onHost || query == 0 || !format.isOrdinary(vectors.length(query))) {
        format.checkQuery(vectors.get(query, scratch), query);
      }
    }
  }
}
