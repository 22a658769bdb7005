package io.octex.format.log;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * What one upsert did to one id: it gave the id a row, or deleted it.
 *
 * @param index its place among the keys
 * @param row its place among the entry's rows, or {@link #NO_ROW}
 */
public record Change(Keys keys, int index, Keys.Stamp stamp, int row) {
  static final int NO_ROW = -1;

  /** Of two copies of a change, an erased one comes first, so that an erasure is final. */
  static final Comparator<Change> NEWEST_FIRST =
      Comparator.comparingLong(Change::sequence).reversed().thenComparing(Change::hasRow);

  public Entry entry() {
    return keys.entry();
  }

  /** As a user would write it. */
  public String id() {
    return keys.ids().text(index);
  }

  /** The upsert's, which a merge keeps. */
  public long sequence() {
    return stamp.sequence();
  }

  /** When the upsert was made, by the storage's clock. */
  public Instant time() {
    return stamp.time();
  }

  /** The names of the deletes that held the id then, and do not hide this row. */
  public List<String> overrides() {
    return stamp.overrides();
  }

  public boolean hasRow() {
    return row != NO_ROW;
  }

  /** Takes the names of the deletes that hold each id. */
  public boolean isHiddenBy(Map<String, List<String>> deletes) {
    return !overrides().containsAll(deletes.getOrDefault(id(), List.of()));
  }

  public Change withoutRow() {
    return new Change(keys, index, stamp, NO_ROW);
  }

  Change overriding(List<String> deletes) {
    return new Change(keys, index, new Keys.Stamp(sequence(), time(), deletes), row);
  }

  /**
   * Whether a newer change makes this one needless for every build. Keep a change even if another
   * entry has it too. Two concurrent merges could otherwise each drop it, trusting the other to
   * keep it.
   */
  boolean isOutdatedBy(Change other) {
    if (NEWEST_FIRST.compare(other, this) >= 0) {
      return false;
    }
    if (!other.hasRow()) {
      return other.overrides().containsAll(overrides());
    }
    return hasRow()
        && entry().shape().sameModel(other.entry().shape())
        && (entry().early() || !other.entry().early());
  }
}
