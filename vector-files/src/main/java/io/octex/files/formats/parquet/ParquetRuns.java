package io.octex.files.formats.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.apache.parquet.io.ParquetDecodingException;

/**
 * A page's levels or its positions in a dictionary: small integers, in runs that are repeated or
 * bit-packed. The library decodes them one by one, which takes several times as long as all else in
 * reading a vector.
 */
final class ParquetRuns {
  /** Values are bit-packed in groups of so many. */
  private static final int GROUP = 8;

  private static final int GROUPS_AT_ONCE = 32;

  private final ByteBufferInputStream stored;
  private final int bits;
  private final BytePacker packer;
  private final byte[] packed;
  private final int[] unpacked = new int[GROUPS_AT_ONCE * GROUP];

  /** The groups that are still to be unpacked before the next run. */
  private int groupsLeft;

  private int place;
  private int end;
  private int repeated;
  private int repeats;

  private ParquetRuns(ByteBufferInputStream stored, int bits, Packer order) {
    this.stored = stored;
    this.bits = bits;
    packer = order.newBytePacker(bits);
    packed = new byte[GROUPS_AT_ONCE * bits];
    repeats = bits == 0 ? Integer.MAX_VALUE : 0;
  }

  static ParquetRuns ofPositions(ByteBufferInputStream stored) throws IOException {
    return new ParquetRuns(stored, stored.read(), Packer.LITTLE_ENDIAN);
  }

  static ParquetRuns ofLevels(ByteBufferInputStream stored, int maxLevel) {
    return new ParquetRuns(stored, BytesUtils.getWidthFromMaxInt(maxLevel), Packer.LITTLE_ENDIAN);
  }

  /** Takes the levels of so many entries off the front of a page of version 1. */
  static ParquetRuns takeLevels(
      ByteBufferInputStream page, Encoding encoding, int maxLevel, int count) throws IOException {
    if (maxLevel == 0 || encoding == Encoding.RLE) {
      int length = maxLevel == 0 ? 0 : BytesUtils.readIntLittleEndian(page);
      return ofLevels(page.sliceStream(length), maxLevel);
    }
    if (!encoding.name().equals("BIT_PACKED")) { // The constant is deprecated.
      throw new ParquetDecodingException("levels in the encoding " + encoding);
    }
    // That encoding is a single packed run, without a header.
    int bits = BytesUtils.getWidthFromMaxInt(maxLevel);
    long length = ((long) count * bits + Byte.SIZE - 1) / Byte.SIZE;
    ParquetRuns levels = new ParquetRuns(page.sliceStream(length), bits, Packer.BIG_ENDIAN);
    levels.groupsLeft = (count - 1) / GROUP + 1;
    return levels;
  }

  int value() throws IOException {
    fill();
    return repeats > 0 ? repeated : unpacked[place];
  }

  /** So many values, from the current one on, are known to equal it. */
  int run() throws IOException {
    fill();
    if (repeats > 0) {
      return repeats;
    }
    int next = place + 1;
    while (next < end && unpacked[next] == unpacked[place]) {
      next++;
    }
    return next - place;
  }

  /** Moves on by no more than a {@link #run}. */
  void skip(int count) throws IOException {
    fill();
    if (repeats > 0) {
      repeats -= count;
    } else {
      place += count;
    }
  }

  /** Takes so many values as positions in a table, and gives what the table has there. */
  void lookUp(double[] table, double[] target, int count) throws IOException {
    for (int done = 0; done < count; ) {
      fill();
      int some = Math.min(count - done, repeats > 0 ? repeats : end - place);
      if (repeats > 0) {
        Arrays.fill(target, done, done + some, table[repeated]);
      } else {
        for (int i = 0; i < some; i++) {
          target[done + i] = table[unpacked[place + i]];
        }
      }
      skip(some);
      done += some;
    }
  }

  private void fill() throws IOException {
    while (repeats == 0 && place == end) {
      if (groupsLeft > 0) {
        unpack();
      } else {
        readHeader();
      }
    }
  }

  private void readHeader() throws IOException {
    int header = BytesUtils.readUnsignedVarInt(stored);
    if (header % 2 == 0) {
      repeated = BytesUtils.readIntLittleEndianPaddedOnBitWidth(stored, bits);
      repeats = header >>> 1;
    } else {
      groupsLeft = header >>> 1;
    }
  }

  @SuppressWarnings("deprecation") // Unpacking from a ByteBuffer is much slower.
  private void unpack() throws IOException {
    int groups = Math.min(groupsLeft, GROUPS_AT_ONCE);
    groupsLeft -= groups;
    place = 0;
    // Writers may leave out the padding of the last group.
    end = stored.readNBytes(packed, 0, groups * bits) * Byte.SIZE / bits;
    if (end == 0) {
      throw new EOFException("a page ends early");
    }
    for (int group = 0; group < groups; group++) {
      packer.unpack8Values(packed, group * bits, unpacked, group * GROUP);
    }
  }
}
