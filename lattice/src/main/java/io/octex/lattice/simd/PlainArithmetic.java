package io.octex.lattice.simd;

import io.octex.lattice.data.Float16;
import io.octex.lattice.data.Hashes;
import java.util.Arrays;

/** The inner loops as they are defined. */
final class PlainArithmetic implements Arithmetic {
  /** How many rows of a matrix are used for all the sums before the next are read. */
  private static final int CACHED_ROWS = 32;

  @Override
  public Scorer scorer(int width, int bits) {
    return new PlainScorer(width, bits);
  }

  /** In plain loops, a bound would take as long as the distance. */
  @Override
  public Bounds bounds(int dimension, int valueBytes) {
    return new Bounds() {
      @Override
      public void load(float[] query, boolean product) {}

      @Override
      public float least(byte[] vectors, int offset) {
        return Float.NEGATIVE_INFINITY;
      }
    };
  }

  @Override
  public void addProducts(float[] sums, float[] factors, float[][] matrix) {
    for (int i = 0; i < factors.length; i++) {
      float factor = factors[i];
      float[] row = matrix[i];
      for (int j = 0; j < sums.length; j++) {
        sums[j] = Math.fma(factor, row[j], sums[j]);
      }
    }
  }

  @Override
  public void addProducts(float[][] sums, float[][] factors, float[][] matrix) {
    for (int first = 0; first < matrix.length; first += CACHED_ROWS) {
      int end = Math.min(matrix.length, first + CACHED_ROWS);
      float[][] cached = Arrays.copyOfRange(matrix, first, end);
      for (int row = 0; row < sums.length; row++) {
        addProducts(sums[row], Arrays.copyOfRange(factors[row], first, end), cached);
      }
    }
  }

  @Override
  public void sumSquares(float[][] sums, float[][] values, float[][] matrix) {
    for (int query = 0; query < GROUP; query++) {
      sumSquares(sums[query], values[query], matrix);
    }
  }

  private static void sumSquares(float[] sums, float[] values, float[][] matrix) {
    Arrays.fill(sums, 0);
    for (int i = 0; i < values.length; i++) {
      float value = values[i];
      float[] row = matrix[i];
      for (int j = 0; j < sums.length; j++) {
        float difference = value - row[j];
        sums[j] = Math.fma(difference, difference, sums[j]);
      }
    }
  }

  @Override
  public void roundToBytes(float[] values, float[] rounded) {
    for (int i = 0; i < values.length; i++) {
      rounded[i] = roundToByte(values[i]);
    }
  }

  static float roundToByte(float value) {
    return (float) Math.rint(Math.max(0, Math.min(255, value)));
  }

  @Override
  public void roundToFloat16(float[] values, float[] rounded) {
    for (int i = 0; i < values.length; i++) {
      rounded[i] = Float16.round(values[i]);
    }
  }

  @Override
  public float largestMagnitude(float[] values) {
    return largestMagnitude(values, 0, 0);
  }

  /** As integers, the bits of magnitudes sort as the values do, with infinity and NaN last. */
  static float largestMagnitude(float[] values, int first, int leastBits) {
    int largest = leastBits;
    for (int i = first; i < values.length; i++) {
      largest = Math.max(largest, Float.floatToRawIntBits(values[i]) & Integer.MAX_VALUE);
    }
    return Float.intBitsToFloat(largest);
  }

  @Override
  public long fingerprint(float[] values, int offset, int dimension) {
    return Hashes.fingerprint(values, offset, dimension);
  }

  @Override
  public String description() {
    return "plain loops";
  }

  /** Sketch distances as they are defined. */
  private static final class PlainScorer implements Arithmetic.Scorer {
    private final int width;
    private final int bits;
    private final int[] query;
    private final byte[] gathered;

    PlainScorer(int width, int bits) {
      this.width = width;
      this.bits = bits;
      query = new int[width * Byte.SIZE / bits];
      gathered = new byte[CAPACITY * width];
    }

    @Override
    public void load(byte[] coordinates) {
      Arrays.setAll(query, i -> Byte.toUnsignedInt(coordinates[i]));
    }

    @Override
    public void loadGathered(int index) {
      for (int i = 0; i < width; i++) {
        int stored = gathered[index * width + i];
        if (bits == Byte.SIZE) {
          query[i] = stored & 0xff;
        } else {
          query[i] = stored & 0xf0;
          query[width + i] = (stored << 4) & 0xf0;
        }
      }
    }

    @Override
    public void gather(RowTable sketches, int[] rows, int count) {
      sketches.touch(rows, count);
      for (int at = 0; at < count; at++) {
        System.arraycopy(
            sketches.chunk(rows[at]), sketches.offset(rows[at]), gathered, at * width, width);
      }
    }

    @Override
    public void sketchDistances(int count, int[] distances) {
      for (int at = 0; at < count; at++) {
        int sum = 0;
        for (int i = 0; i < width; i++) {
          for (int plane = 0; plane < Byte.SIZE / bits; plane++) {
            int stored =
                gathered[at * width + i] << (plane * bits) & 0xff & 0xff << (Byte.SIZE - bits);
            int own = query[plane * width + i];
            sum += bits == 2 ? own * stored : square(own - stored);
          }
        }
        distances[at] = sum;
      }
    }

    private static int square(int value) {
      return value * value;
    }
  }
}
