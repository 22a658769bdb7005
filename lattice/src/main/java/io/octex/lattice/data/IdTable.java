package io.octex.lattice.data;

import org.jspecify.annotations.Nullable;

/** Finds ids in a column that no longer grows. Safe for many threads. */
public final class IdTable {
  public static final int ABSENT = -1;

  private final Ids ids;

  /** The first index of each id plus one, in a slot at or after its hash. */
  private final int[] slots;

  /** For each index, the next one with the same id plus one. Null if no id repeats. */
  private int @Nullable [] repeats;

  public IdTable(Ids ids) {
    this.ids = ids;
    slots = new int[Math.toIntExact(ids.size() * 3L / 2 + 1)];
    for (int index = ids.size() - 1; index >= 0; index--) {
      int slot = slotFor(ids, index, ids.hash(index));
      if (slots[slot] != 0) {
        repeats = repeats == null ? new int[ids.size()] : repeats;
        repeats[index] = slots[slot];
      }
      slots[slot] = index + 1;
    }
  }

  /** The first index of one of some other ids of this type, or {@link #ABSENT}. */
  public int find(Ids wanted, int index) {
    return find(wanted, index, wanted.hash(index));
  }

  /** The same, for a caller that has the id's {@linkplain Ids#hash hash}. */
  public int find(Ids wanted, int index, long hash) {
    return slots[slotFor(wanted, index, hash)] - 1;
  }

  /** The next index that has the same id as this one, or {@link #ABSENT}. */
  public int next(int index) {
    return repeats == null ? ABSENT : repeats[index] - 1;
  }

  private int slotFor(Ids source, int index, long hash) {
    // The upper half of the hash chooses an upserted row's shard, so a shard's ids share it.
    int slot = Hashes.bucket(hash << Integer.SIZE, slots.length);
    while (slots[slot] != 0 && !ids.matches(slots[slot] - 1, source, index)) {
      slot = slot + 1 == slots.length ? 0 : slot + 1;
    }
    return slot;
  }
}
