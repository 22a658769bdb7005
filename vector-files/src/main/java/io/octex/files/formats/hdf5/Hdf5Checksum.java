package io.octex.files.formats.hdf5;

import io.jhdf.exceptions.HdfFilterException;
import io.jhdf.filter.FletcherChecksumFilter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * HDF5's fletcher32 filter. jHDF's own neither verifies the checksum nor strips it from the chunk,
 * so the next filter takes it for a value and misplaces all the others.
 */
final class Hdf5Checksum extends FletcherChecksumFilter {
  private static final int MODULUS = 0xffff;

  @Override
  public byte[] decode(byte[] stored, int[] settings) {
    int length = stored.length - Integer.BYTES;
    int sum = 0;
    int sumOfSums = 0;
    for (int i = 0; i < length; i += 2) {
      int low = i + 1 < length ? Byte.toUnsignedInt(stored[i + 1]) : 0;
      sum = (sum + (Byte.toUnsignedInt(stored[i]) << Byte.SIZE) + low) % MODULUS;
      sumOfSums = (sumOfSums + sum) % MODULUS;
    }
    ByteBuffer stated = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN).position(length);
    if (stated.getChar() % MODULUS != sum || stated.getChar() % MODULUS != sumOfSums) {
      throw new HdfFilterException("a chunk fails its checksum");
    }
    return Arrays.copyOf(stored, length);
  }
}
