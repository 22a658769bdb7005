package io.octex.builder;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a build ended.
 *
 * @param reasons why it is not live, or would not be; one line each
 * @param build the build's id, which promotions and {@code inspect} take
 * @param rows the rows that it holds
 * @param skippedRows the input's bad rows, which are not among {@code rows}
 * @param skippedList the file that lists the skipped rows, if there were any
 * @param hiddenRows how many of its rows the stored deletes hide
 * @param upserts what it does with the upserts that were pending
 * @param idColumn the column that was taken for the ids; null if they are row positions
 * @param vectorColumn the column that was taken for the vectors; null for a bare matrix
 * @param stageTimes in the order in which the stages ran
 */
public record BuildReport(
    Outcome outcome,
    List<String> reasons,
    String build,
    long rows,
    long skippedRows,
    @Nullable String skippedList,
    long hiddenRows,
    Upserts upserts,
    @Nullable String idColumn,
    @Nullable String vectorColumn,
    Map<String, Duration> stageTimes) {

  /**
   * Each number counts ids.
   *
   * @param settled the upserts whose ids the build's input takes over
   * @param overwritten those of them for which the input has another row, or none
   * @param remaining those that stay in force
   * @param leftBehind those that the build cannot use, such as another model's; their ids are
   *     hidden
   * @param committed whether this is so already; if not, a promotion makes it so
   * @param losses what the build cannot take over, in a line each
   */
  public record Upserts(
      long settled,
      long overwritten,
      long remaining,
      long leftBehind,
      boolean committed,
      List<String> losses) {}

  /** What became of the build. Only the first changes the live version. */
  public enum Outcome {
    PUBLISHED,
    /** The same build is live already. It may have settled upserts. */
    UNCHANGED,
    /** The same build was rolled back, and only a promotion brings it back. */
    REJECTED,
    /** The options said not to publish. */
    STORED,
    /**
     * It differs too much from the live version, would be too slow, would show deleted rows, or
     * differs from upserts and does not know which is newer.
     */
    HELD,
    /** A writer that started later has decided what is live. */
    SUPERSEDED;

    /** Whether the build was meant to go live and did not, so that someone should look at it. */
    public boolean heldBack() {
      return this == HELD || this == SUPERSEDED;
    }
  }
}
