package io.octex.lattice.model;

import io.octex.lattice.data.Float16;
import io.octex.lattice.simd.Arithmetic;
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
    float[] rounded = round(values);
    switch (this) {
      case UINT8 -> {
        for (int i = 0; i < values.length; i++) {
          target[offset + i] = (byte) rounded[i];
        }
      }
      case FLOAT16 -> {
        for (int i = 0; i < values.length; i++) {
          SHORTS.set(target, offset + 2 * i, Float16.fromRounded(rounded[i]));
        }
      }
      case FLOAT32 -> {
        for (int i = 0; i < values.length; i++) {
          FLOATS.set(target, offset + 4 * i, rounded[i] + 0f);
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

  /** The nearest values that this type holds. For float32, that is the same array. */
  float[] round(float[] values) {
    if (this == FLOAT32) {
      return values;
    }
    float[] rounded = new float[values.length];
    if (this == UINT8) {
      Arithmetic.FASTEST.roundToBytes(values, rounded);
    } else {
      Arithmetic.FASTEST.roundToFloat16(values, rounded);
    }
    return rounded;
  }
}
