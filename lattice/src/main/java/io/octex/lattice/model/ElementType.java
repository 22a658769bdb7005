package io.octex.lattice.model;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** How an index stores the values of its full vectors. The kernels know these by ordinal. */
public enum ElementType {
  UINT8(1),
  FLOAT16(2),
  FLOAT32(4);

  private static final VarHandle SHORTS =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle FLOATS =
      MethodHandles.byteArrayViewVarHandle(float[].class, ByteOrder.LITTLE_ENDIAN);

  private final int bytes;

  ElementType(int bytes) {
    this.bytes = bytes;
  }

  public int bytes() {
    return bytes;
  }

  /** Stores the nearest values of this type at {@code offset}. Equal values give equal bytes. */
  public void encode(float[] values, byte[] target, int offset) {
    switch (this) {
      case UINT8 -> {
        for (int i = 0; i < values.length; i++) {
          target[offset + i] = (byte) nearestByte(values[i]);
        }
      }
      case FLOAT16 -> {
        for (int i = 0; i < values.length; i++) {
          SHORTS.set(target, offset + 2 * i, Float16.fromFloat(values[i]));
        }
      }
      case FLOAT32 -> {
        for (int i = 0; i < values.length; i++) {
          FLOATS.set(target, offset + 4 * i, values[i] + 0f);
        }
      }
    }
  }

  /** Fills {@code values} from the bytes at {@code offset}. */
  public void decode(byte[] source, int offset, float[] values) {
    switch (this) {
      case UINT8 -> {
        for (int i = 0; i < values.length; i++) {
          values[i] = Byte.toUnsignedInt(source[offset + i]);
        }
      }
      case FLOAT16 -> {
        for (int i = 0; i < values.length; i++) {
          values[i] = Float16.toFloat((short) SHORTS.get(source, offset + 2 * i));
        }
      }
      case FLOAT32 -> {
        for (int i = 0; i < values.length; i++) {
          values[i] = (float) FLOATS.get(source, offset + 4 * i);
        }
      }
    }
  }

  /** The nearest value that this type holds. */
  public float round(float value) {
    return switch (this) {
      case UINT8 -> nearestByte(value);
      case FLOAT16 -> Float16.round(value);
      case FLOAT32 -> value;
    };
  }

  private static int nearestByte(float value) {
    // As integers, the bits of negative floats are below zero, and those of the others are in
    // order.
    int clamped =
        Math.max(0, Math.min(Float.floatToRawIntBits(255), Float.floatToRawIntBits(value)));
    // From 2^23 on, a float has no fraction, so the sum is rounded and its last bits are the
    // result.
    return Float.floatToRawIntBits(Float.intBitsToFloat(clamped) + 0x1p23f) & 0xff;
  }
}
