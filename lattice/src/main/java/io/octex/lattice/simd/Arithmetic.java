package io.octex.lattice.simd;

import io.octex.lattice.data.Float16;
import io.octex.lattice.data.Hashes;
import java.util.Arrays;

/** The CPU's inner loops. Every implementation gives the same bits. */
public interface Arithmetic {
  /** The JDK's Vector API where this JVM allows it, and otherwise plain loops. */
  Arithmetic FASTEST = VectorModule.arithmetic();

  /** How many vectors share each read of a matrix. */
  int GROUP = 4;

  /**
   * Squared distances from one query to some stored sketches. It gathers them first, in a loop that
   * does so little that their cache misses overlap. For one thread.
   */
  interface Scorer {
    /** The most sketches that are gathered at once. */
    int CAPACITY = 256;

    /** Takes the query's coordinates, one to a byte. */
    void load(byte[] coordinates);

    /** Takes one of the gathered sketches as the query. */
    void loadGathered(int index);

    /** Takes the sketches of the first {@code count} rows. */
    void gather(RowTable sketches, int[] rows, int count);

    /** Scores the first {@code count} gathered sketches. Those of two bits get their products. */
    void sketchDistances(int count, int[] distances);

    /** Gathers and scores any number of rows. */
    default int[] sketchDistances(RowTable sketches, int[] rows) {
      int[] distances = new int[rows.length];
      for (int first = 0; first < rows.length; first += CAPACITY) {
        int[] run = Arrays.copyOfRange(rows, first, Math.min(rows.length, first + CAPACITY));
        gather(sketches, run, run.length);
        sketchDistances(run.length, run);
        System.arraycopy(run, 0, distances, first, run.length);
      }
      return distances;
    }
  }

  /**
   * Rules out the full vectors that are far from one query, much faster than their exact distances
   * would. It changes no hit, so its bits need not be the same everywhere. For one thread.
   */
  interface Bounds {
    /** Takes a query, whose distances are negated products or else squared Euclidean ones. */
    void load(float[] query, boolean product);

    /** No order of summing gives the vector at {@code offset} a smaller distance than this. */
    float least(byte[] vectors, int offset);
  }

  /** Bounds for vectors of unsigned bytes, float16 or float32, by the bytes of a value. */
  Bounds bounds(int dimension, int valueBytes);

  /** A scorer for sketches of {@code width} bytes, with coordinates of 2, 4 or 8 bits. */
  Scorer scorer(int width, int bits);

  /** Adds each factor times its row of the matrix to the sums, in order, each with one rounding. */
  void addProducts(float[] sums, float[] factors, float[][] matrix);

  /**
   * Does the same for each row of sums, with its row of factors. Some dozens of rows are several
   * times faster together than one by one.
   */
  void addProducts(float[][] sums, float[][] factors, float[][] matrix);

  /**
   * For each of {@link #GROUP} runs of values, sets each of its sums to that of the squared
   * differences between the values and a column, in order.
   */
  void sumSquares(float[][] sums, float[][] values, float[][] matrix);

  /**
   * Sets each of {@code rounded} to the whole number from 0 to 255 that is nearest its value, with
   * ties to even.
   */
  void roundToBytes(float[] values, float[] rounded);

  /** Sets each of {@code rounded} to {@link Float16#round} of its value. */
  void roundToFloat16(float[] values, float[] rounded);

  /** It is NaN if any value is. */
  float largestMagnitude(float[] values);

  /** The same as {@link Hashes#fingerprint}. */
  long fingerprint(float[] values, int offset, int dimension);

  /** Names the implementation, for people. */
  String description();
}
