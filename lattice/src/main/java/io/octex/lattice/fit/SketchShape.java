package io.octex.lattice.fit;

import io.octex.lattice.model.Matrices;
import io.octex.lattice.model.Sketcher;
import java.util.Arrays;
import java.util.Random;

/** A sketch's width in bytes and the bits of each of its coordinates. */
record SketchShape(int bytes, int bits) {
  /** The step between 4-bit levels, in standard deviations; about the best for a bell curve. */
  private static final double NIBBLE_STEP = 0.36;

  /** A longer step, which leaves room for queries that lie twice as far out as the rows. */
  private static final double ROOMY_STEP = 0.48;

  /** The share of the inliers for which no 8-bit coordinate is clipped. */
  private static final double UNCLIPPED = 0.999;

  int coordinates() {
    return bytes * Byte.SIZE / bits;
  }

  /** A sketcher of this shape whose input is principal coordinates, like those of the sample. */
  Sketcher over(float[][] principal, boolean roomy) {
    int directions = Math.min(principal[0].length, coordinates());
    float[][] basis = new float[principal[0].length][coordinates()];
    float[] offsets = new float[coordinates()];
    if (bits == Byte.SIZE) {
      inBytes(principal, directions, basis, offsets);
    } else {
      inNibbles(principal, directions, roomy ? ROOMY_STEP : NIBBLE_STEP, basis, offsets);
    }
    return new Sketcher(new float[basis.length], basis, offsets, bits, 0);
  }

  /**
   * With few dimensions the directions repeat, each time with its steps moved by a fraction, so
   * that the spare bytes add precision.
   */
  private void inBytes(float[][] principal, int directions, float[][] basis, float[] offsets) {
    double[] largest = new double[principal.length];
    Arrays.parallelSetAll(
        largest,
        row -> {
          float most = 0;
          for (int j = 0; j < directions; j++) {
            most = Math.max(most, Math.abs(principal[row][j]));
          }
          return most;
        });
    float scale = (float) (127 / Math.max(1, Inliers.quantile(largest, UNCLIPPED)));
    int repeats = coordinates() / directions;
    Arrays.fill(offsets, 128.5f);
    for (int j = 0; j < repeats * directions; j++) {
      int repeat = j / directions;
      offsets[j] = 128 + (repeat + 0.5f) / repeats;
      basis[j % directions][j] = scale;
    }
  }

  /** Sixteen levels cannot serve wide and narrow directions alike, so a rotation evens them out. */
  private void inNibbles(
      float[][] principal, int directions, double step, float[][] basis, float[] offsets) {
    double squares = 0;
    for (float[] row : principal) {
      for (int j = 0; j < directions; j++) {
        squares += (double) row[j] * row[j];
      }
    }
    double deviation = Math.sqrt(Math.max(1, squares / principal.length) / coordinates());
    float[][] rotation =
        Matrices.orthonormalize(Matrices.gaussian(coordinates(), directions, new Random(bytes)));
    Arrays.fill(offsets, 120.5f);
    for (int i = 0; i < directions; i++) {
      for (int j = 0; j < offsets.length; j++) {
        basis[i][j] = (float) (rotation[j][i] * 16 / (step * deviation));
      }
    }
  }
}
