package io.octex.runtime.column;

import io.octex.lattice.data.Hashes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.LongStream;

/** A hash table that numbers the distinct values of cells, in the order in which it meets them. */
final class DistinctWords {
  private final Cells cells;
  private final boolean hasBytes;
  private long[] words = new long[16];
  private int count;

  /** Each number plus one, in a slot at or after the hash of its value. */
  private int[] slots = new int[2 * words.length];

  /** If words point at bytes, those are compared and not the words. */
  DistinctWords(Cells cells, boolean hasBytes) {
    this.cells = cells;
    this.hasBytes = hasBytes;
  }

  int numberOf(long word) {
    if (count == words.length) {
      grow();
    }
    int slot = slotFor(word);
    if (slots[slot] == 0) {
      words[count++] = word;
      slots[slot] = count;
    }
    return slots[slot] - 1;
  }

  /** A word for each distinct value, in the values' order. */
  long[] sorted() {
    LongStream all = Arrays.stream(words, 0, count);
    return hasBytes
        ? all.boxed()
            .sorted((left, right) -> cells.compare(left, cells.bytes(right)))
            .mapToLong(Long::longValue)
            .toArray()
        : all.sorted().toArray();
  }

  private void grow() {
    words = Arrays.copyOf(words, Math.multiplyExact(count, 2));
    slots = new int[Math.multiplyExact(words.length, 2)];
    for (int number = 0; number < count; number++) {
      slots[slotFor(words[number])] = number + 1;
    }
  }

  private int slotFor(long word) {
    ByteBuffer bytes = hasBytes ? cells.bytes(word) : null;
    int slot = Hashes.bucket(bytes == null ? Hashes.mix(word) : hash(bytes), slots.length);
    while (slots[slot] != 0
        && words[slots[slot] - 1] != word
        && (bytes == null || cells.compare(words[slots[slot] - 1], bytes) != 0)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  private static long hash(ByteBuffer bytes) {
    long hash = bytes.limit();
    int at = 0;
    for (; at + Long.BYTES <= bytes.limit(); at += Long.BYTES) {
      hash = Hashes.mix(hash ^ bytes.getLong(at));
    }
    for (; at < bytes.limit(); at++) {
      hash = Long.rotateLeft(hash, Byte.SIZE) ^ Byte.toUnsignedLong(bytes.get(at));
    }
    return Hashes.mix(hash);
  }
}
