package io.octex.files.formats.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.apache.parquet.io.ParquetDecodingException;

/**
 * The repetition or definition levels of one page. Nearly all of a vector's entries have the same
 * levels, and are stored as a run. The library would decode each of them by itself.
 */
final class ParquetLevels {
  private static final int GROUP = 8;

  private final ByteBufferInputStream stored;
  private final int bits;
  private final BytePacker packer;
  private final ByteBuffer packed;
  private final int[] group = new int[GROUP];

  /** How many levels are bit-packed before the next header. */
  private long packedLeft;

  private int level;
  private int run;

  private ParquetLevels(ByteBufferInputStream stored, int maxLevel, Packer order, long packedLeft) {
    this.stored = stored;
    this.packedLeft = packedLeft;
    bits = BytesUtils.getWidthFromMaxInt(maxLevel);
    packer = order.newBytePacker(bits);
    packed = ByteBuffer.allocate(bits);
    run = maxLevel == 0 ? Integer.MAX_VALUE : 0;
  }

  /** Levels in the encoding RLE, which mixes runs with bit-packed groups. */
  static ParquetLevels of(ByteBufferInputStream stored, int maxLevel) {
    return new ParquetLevels(stored, maxLevel, Packer.LITTLE_ENDIAN, 0);
  }

  /** Takes the levels of so many entries off the front of a page of version 1. */
  static ParquetLevels take(ByteBufferInputStream page, Encoding encoding, int maxLevel, int count)
      throws IOException {
    if (maxLevel == 0 || encoding == Encoding.RLE) {
      int length = maxLevel == 0 ? 0 : BytesUtils.readIntLittleEndian(page);
      return of(page.sliceStream(length), maxLevel);
    }
    if (!encoding.name().equals("BIT_PACKED")) { // The constant is deprecated.
      throw new ParquetDecodingException("levels in the encoding " + encoding);
    }
    long length = ((long) count * BytesUtils.getWidthFromMaxInt(maxLevel) + 7) / Byte.SIZE;
    return new ParquetLevels(
        page.sliceStream(length), maxLevel, Packer.BIG_ENDIAN, (count + 7L) / GROUP * GROUP);
  }

  int level() throws IOException {
    fill();
    return level;
  }

  /** So many entries, from the current one on, are known to have its level. */
  int run() throws IOException {
    fill();
    return run;
  }

  /** Moves on by no more than a {@link #run}. */
  void skip(int count) throws IOException {
    fill();
    run -= count;
  }

  private void fill() throws IOException {
    while (run == 0) {
      if (packedLeft > 0) {
        level = nextPacked();
        run = 1;
      } else {
        int header = BytesUtils.readUnsignedVarInt(stored);
        if (header % 2 == 0) {
          level = BytesUtils.readIntLittleEndianPaddedOnBitWidth(stored, bits);
          run = header >>> 1;
        } else {
          packedLeft = (long) (header >>> 1) * GROUP;
        }
      }
    }
  }

  private int nextPacked() throws IOException {
    int place = Math.floorMod(-packedLeft--, GROUP);
    if (place == 0) {
      // Writers may leave out the padding of the last group.
      if (stored.readNBytes(packed.array(), 0, bits) == 0) {
        throw new EOFException("a page's levels end early");
      }
      packer.unpack8Values(packed, 0, group, 0);
    }
    return group[place];
  }
}
