package io.octex.builder;

import io.octex.files.column.Columns;
import io.octex.format.Manifest;
import io.octex.format.history.Commit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a build ended.
 *
 * @param reasons why it is not live, or would not be; one line each
 * @param columns those that were taken; no vector for a bare matrix, and no id for positions
 * @param hiddenRows how many of its rows the stored deletes hide
 * @param live the commit that is live now, if there is a readable one
 * @param skippedList the file that lists the skipped rows, if there were any
 * @param stageTimes in the order in which the stages ran
 */
public record BuildReport(
    Outcome outcome,
    List<String> reasons,
    Manifest manifest,
    Columns columns,
    long hiddenRows,
    @Nullable Commit live,
    @Nullable String skippedList,
    Map<String, Duration> stageTimes) {

  /** What became of the build. Only the first changes the live version. */
  public enum Outcome {
    PUBLISHED,
    /** The same build is live already. */
    UNCHANGED,
    /** The same build was rolled back, and only a promotion brings it back. */
    REJECTED,
    /** The options said not to publish. */
    STORED,
    /** It differs too much from the live version, would be too slow, or escapes a delete. */
    HELD,
    /** A writer that started later has decided what is live. */
    SUPERSEDED;

    /** Whether new work was kept from going live without the user having asked for that. */
    public boolean heldBack() {
      return this == HELD || this == SUPERSEDED;
    }
  }
}
