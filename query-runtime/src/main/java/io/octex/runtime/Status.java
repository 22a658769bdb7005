package io.octex.runtime;

import io.octex.runtime.refresh.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an open index serves now.
 *
 * @param published when the version's commit was written; null for a pinned build, which needs none
 * @param placement the engine, its hardware and what lies where, for people
 * @param engineBytes the memory that the version takes on its GPUs, or on the CPU engine's heap
 * @param hiddenIds how many of the loaded shards' built ids are deleted, or replaced by an upsert
 * @param failedSwaps how often a new version, delete or upsert could not be loaded
 * @param failure why the last refresh failed; null if the index is up to date
 * @param refreshed when the last refresh that succeeded began, or else the opening
 * @param batches how many batches the engine has searched, and {@code batchedQueries} their queries
 * @param scannedQueries how many of those got exact search, on request or because that was cheaper
 */
public record Status(
    VersionInfo version,
    @Nullable Instant published,
    List<Integer> shards,
    String placement,
    long engineBytes,
    long hiddenIds,
    Pending pending,
    long swaps,
    long failedSwaps,
    @Nullable String failure,
    Instant refreshed,
    long batches,
    long batchedQueries,
    long scannedQueries,
    Auditing auditing) {
  /**
   * The upserts that the version has not settled, in all its shards. Each id counts once.
   *
   * @param place how far in the log the runtime has come, as {@link Answer#place} gives it
   * @param rows the upserted rows, those that a delete hides among them
   * @param deletes the ids that upserts have deleted
   * @param leftBehind the ids that are hidden since this version cannot use their last upsert, such
   *     as one of another model
   * @param oldest when the oldest of the rows and deletes was made; null if there are none
   * @param entries how many entries the log has
   */
  public record Pending(
      String place,
      long rows,
      long deletes,
      long leftBehind,
      @Nullable Instant oldest,
      int entries) {
    static Pending of(Snapshot snapshot) {
      var log = snapshot.pending();
      return new Pending(
          snapshot.place().toString(),
          log.rows(),
          log.deletes(),
          log.leftBehind(),
          log.oldest(),
          log.entries());
    }
  }

  /**
   * What the audits have found, and what learning has taken apart from {@link OctexIndex#audit}.
   *
   * @param results for each k and recall that this version's searches have used
   * @param failures the audits and fits that the engine could not finish
   */
  public record Auditing(List<Audit> results, long queries, Duration time, long failures) {}
}
