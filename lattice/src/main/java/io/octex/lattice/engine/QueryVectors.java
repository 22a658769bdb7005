package io.octex.lattice.engine;

import io.octex.lattice.data.Buffers;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.model.Lengths;
import java.nio.FloatBuffer;
import java.util.List;

/**
 * Users' query vectors, read in place from arrays or from one flat buffer. Safe for many threads.
 */
public interface QueryVectors {
  int count();

  /**
   * One query's values: the user's own array if there is one, and otherwise a copy. The copy is
   * made in {@code scratch} if that has the right length.
   */
  float[] get(int query, float[] scratch);

  /** Appends one query's values to a buffer. */
  void appendTo(FloatBuffer target, int query);

  /** Where a query's values lie in a GPU's memory, or 0 if they are the host's. */
  default long gpuAddress(int query) {
    return 0;
  }

  /** A query's Euclidean length. That of one on a GPU is known without its values. */
  default double length(int query) {
    float[] vector = get(query, new float[0]);
    return Lengths.of(vector, 0, vector.length);
  }

  static QueryVectors of(List<float[]> arrays) {
    return new QueryVectors() {
      @Override
      public int count() {
        return arrays.size();
      }

      @Override
      public float[] get(int query, float[] scratch) {
        return arrays.get(query);
      }

      @Override
      public void appendTo(FloatBuffer target, int query) {
        target.put(arrays.get(query));
      }
    };
  }

  /** The buffer's remaining values, one query after another. Its position stays as it is. */
  static QueryVectors of(FloatBuffer buffer, int dimension) {
    Buffers.checkOrder("the queries", buffer.order());
    FloatBuffer values = buffer.slice();
    InvalidInputException.check(
        values.limit() % dimension == 0,
        "the queries' buffer has "
            + values.limit()
            + " values left, which is no multiple of the dimension, "
            + dimension);
    return new QueryVectors() {
      @Override
      public int count() {
        return values.limit() / dimension;
      }

      @Override
      public float[] get(int query, float[] scratch) {
        float[] vector = scratch.length == dimension ? scratch : new float[dimension];
        values.get(query * dimension, vector);
        return vector;
      }

      @Override
      public void appendTo(FloatBuffer target, int query) {
        target.put(target.position(), values, query * dimension, dimension);
        target.position(target.position() + dimension);
      }
    };
  }
}
