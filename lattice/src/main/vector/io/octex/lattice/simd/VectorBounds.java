package io.octex.lattice.simd;

import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHL;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * Bounds on distances in the Vector API. A stored vector is read in slices, as ints, so that
 * nothing needs widening. Each int holds one, two or four values, and the query is laid out to
 * match. The last slice ends where the vector does, and may overlap the one before it.
 */
final class VectorBounds implements Arithmetic.Bounds {
  private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
  private static final int SLICE_BYTES = BYTES.length();
  private static final int LANES = FLOATS.length();

  /** A float16's sign, exponent and fraction in a float. Their value is too small by the scale. */
  private static final int FLOAT16_BITS = 0x8fffe000;

  private static final float FLOAT16_SCALE = 0x1p112f;

  /** A float with these bits above a byte's has the value of that byte, plus 2^23. */
  private static final int WHOLE_BITS = Float.floatToRawIntBits(0x1p23f);

  /** More than all that can be lost below the least float. */
  private static final float UNDERFLOW = 0x1p-100f;

  private final int valueBits;
  private final int slices;
  private final int lastSlice;

  /**
   * A value at the top of an int becomes a float by a shift, a mask, more bits and a difference.
   */
  private final int shift;

  private final int mask;
  private final int bias;

  /** Twice what two orders of summing can differ by, as a share of their terms' magnitudes. */
  private final float error;

  /** For each place of {@link #negatedQuery}, its dimension. */
  private final int[] dimensions;

  private final float[] negatedQuery;

  /** The factor of each place's stored value, which is 0 where a slice repeats a dimension. */
  private final float[] weights;

  private boolean product;

  VectorBounds(int dimension, int valueBytes) {
    valueBits = Byte.SIZE * valueBytes;
    int sliceValues = SLICE_BYTES / valueBytes;
    slices = (dimension + sliceValues - 1) / sliceValues;
    lastSlice = dimension * valueBytes - SLICE_BYTES;
    shift = valueBytes == 1 ? 24 : valueBytes == 2 ? 3 : 0;
    mask = valueBytes == 1 ? 0xff : valueBytes == 2 ? FLOAT16_BITS : -1;
    bias = valueBytes == 1 ? WHOLE_BITS : 0;
    error = (dimension + 16) * 0x1p-22f;
    dimensions = new int[slices * sliceValues];
    negatedQuery = new float[dimensions.length];
    weights = new float[dimensions.length];
    for (int place = 0; place < dimensions.length; place++) {
      int first = place / LANES % slices * sliceValues;
      int within = place % LANES * (Integer.BYTES / valueBytes) + place / LANES / slices;
      dimensions[place] = Math.min(first, dimension - sliceValues) + within;
      weights[place] = dimensions[place] < first ? 0 : valueBytes == 2 ? FLOAT16_SCALE : 1;
    }
  }

  @Override
  public void load(float[] query, boolean product) {
    this.product = product;
    for (int place = 0; place < dimensions.length; place++) {
      negatedQuery[place] = weights[place] == 0 ? 0 : -query[dimensions[place]];
    }
  }

  @Override
  public float least(byte[] vectors, int offset) {
    float sum = -UNDERFLOW;
    for (int lift = Integer.SIZE - valueBits, place = 0; lift >= 0; lift -= valueBits) {
      sum +=
          product
              ? leastProducts(vectors, offset, lift, place)
              : leastSquares(vectors, offset, lift, place);
      place += slices * LANES;
    }
    return sum;
  }

  /** Sums over that value of each int which {@code lift} brings to its top. */
  private float leastSquares(byte[] vectors, int offset, int lift, int firstPlace) {
    FloatVector sums = FloatVector.zero(FLOATS);
    for (int slice = 0; slice < slices; slice++) {
      int place = firstPlace + slice * LANES;
      FloatVector difference =
          ByteVector.fromArray(BYTES, vectors, offset + Math.min(slice * SLICE_BYTES, lastSlice))
              .reinterpretAsInts()
              .lanewise(LSHL, lift)
              .lanewise(ASHR, shift)
              .and(mask)
              .or(bias)
              .reinterpretAsFloats()
              .sub(Float.intBitsToFloat(bias))
              .fma(
                  FloatVector.fromArray(FLOATS, weights, place),
                  FloatVector.fromArray(FLOATS, negatedQuery, place));
      sums = difference.fma(difference, sums);
    }
    return sums.reduceLanes(ADD) * (1 - error);
  }

  /** It reads the values as the other does, in its own words: no vector may cross a call. */
  private float leastProducts(byte[] vectors, int offset, int lift, int firstPlace) {
    FloatVector sums = FloatVector.zero(FLOATS);
    FloatVector margin = FloatVector.broadcast(FLOATS, -error);
    for (int slice = 0; slice < slices; slice++) {
      int place = firstPlace + slice * LANES;
      FloatVector term =
          ByteVector.fromArray(BYTES, vectors, offset + Math.min(slice * SLICE_BYTES, lastSlice))
              .reinterpretAsInts()
              .lanewise(LSHL, lift)
              .lanewise(ASHR, shift)
              .and(mask)
              .or(bias)
              .reinterpretAsFloats()
              .sub(Float.intBitsToFloat(bias))
              .mul(FloatVector.fromArray(FLOATS, weights, place))
              .mul(FloatVector.fromArray(FLOATS, negatedQuery, place));
      sums = sums.add(term.abs().fma(margin, term));
    }
    return sums.reduceLanes(ADD);
  }
}
