package io.octex.format.view;

import java.io.Serializable;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the log holds for one version, beyond what that has settled. Each id counts once.
 *
 * @param rows the upserted rows, those that a delete hides among them
 * @param deletes the ids that a batch has deleted, or whose upserted row was erased
 * @param leftBehind the ids that are hidden since the version cannot use their last upsert
 * @param oldest when the oldest of the rows and deletes was made, by the storage's clock
 * @param entries how many entries the log has
 */
public record Pending(
    long rows, long deletes, long leftBehind, @Nullable Instant oldest, int entries)
    implements Serializable {
  public static final Pending NONE = new Pending(0, 0, 0, null, 0);

  private static final int MAX_IDS = 1_000_000;

  /** Every server copies the pending rows' column values to its temporary folder. */
  public static final long MAX_COLUMN_BYTES = 1L << 30;

  /** Every server holds the pending ids on its heap. */
  public static final long MAX_ID_BYTES = 48L << 20;

  /** A gibibyte of float32. Every server holds the pending vectors, and every search scans them. */
  private static final int MAX_VALUES = 1 << 28;

  /** The most rows and deletes that may be pending. */
  public static int limit(int dimension) {
    return Math.min(MAX_IDS, MAX_VALUES / dimension);
  }

  public long ids() {
    return rows + deletes;
  }

  /** With so many of the rows counted as left behind too, since the build cannot search them. */
  public Pending withUnsearchable(long count) {
    return new Pending(rows, deletes, leftBehind + count, oldest, entries);
  }
}
