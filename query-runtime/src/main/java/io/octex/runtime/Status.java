package io.octex.runtime;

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
 * @param hiddenIds how many of the loaded shards' ids are deleted
 * @param failedSwaps how often a new version or delete could not be loaded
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
    long swaps,
    long failedSwaps,
    @Nullable String failure,
    Instant refreshed,
    long batches,
    long batchedQueries,
    long scannedQueries,
    Auditing auditing) {
  /**
   * What the audits have found, and what those in the background have taken.
   *
   * @param results for each k and recall that this version's searches have used
   * @param failures the rounds that the engine could not finish
   */
  public record Auditing(List<Audit> results, long queries, Duration time, long failures) {}
}
