package io.octex.runtime;

import io.octex.format.Manifest;
import io.octex.format.storage.Storage;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Limits;
import io.octex.lattice.engine.QueryVectors;
import io.octex.runtime.audit.AuditThread;
import io.octex.runtime.refresh.LiveIndex;
import io.octex.runtime.refresh.Snapshot;
import io.octex.runtime.search.Goal;
import io.octex.runtime.search.HitBuffer;
import io.octex.runtime.search.QueryConditions;
import io.octex.runtime.search.SearchCounters;
import io.octex.runtime.segment.LoadedVersion;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * An index in GPU or host memory, which follows its live version and its deletes. Any number of
 * threads may search it, and small requests that wait at the same time share a batch. It audits a
 * sample of the queries, and raises its effort while they get less than their recall.
 *
 * <pre>{@code
 * try (OctexIndex index = OctexIndex.open("/data/index")) {
 *   Hits hits = index.search(query, 10).hits();
 *   long nearest = hits.id(0, 0);
 * }
 * }</pre>
 */
public final class OctexIndex implements AutoCloseable {
  private final LiveIndex live;
  private final AuditThread auditThread;

  private OctexIndex(LiveIndex live) {
    this.live = live;
    auditThread = new AuditThread(() -> live.withSnapshot(Snapshot::auditSample).orElse(0));
  }

  public static OctexIndex open(String location) throws IOException {
    return open(location, OpenOptions.defaults());
  }

  /**
   * Loads the index, and checks each file's size and checksum on the way.
   *
   * @throws IOException if a file is missing, corrupt or too new, or if the index does not fit
   */
  public static OctexIndex open(String location, OpenOptions options) throws IOException {
    Storage storage = new Storage(location, options.hadoop());
    OctexIndex index =
        new OctexIndex(
            LiveIndex.open(storage, options.build(), options.loadOptions(), options.audits()));
    if (!options.refresh().isZero()) {
      index.live.refreshEvery(options.refresh());
    }
    if (options.audits()) {
      index.auditThread.start();
    }
    return index;
  }

  /** The {@code k} nearest rows to one query, at the recall that the index was built for. */
  public Answer search(float[] query, int k) {
    return search(new float[][] {query}, k);
  }

  /** The {@code k} nearest rows to each query, at the recall that the index was built for. */
  public Answer search(float[][] queries, int k) {
    return search(queries, SearchOptions.k(k));
  }

  /**
   * The nearest rows to each query: k of them whenever k pass the filter.
   *
   * @throws IllegalArgumentException if a query is not valid, or the label is another
   * @throws IllegalStateException if the index is closed
   */
  public Answer search(float[][] queries, SearchOptions options) {
    return withSnapshot(now -> search(now, QueryVectors.of(Arrays.asList(queries)), options));
  }

  /**
   * As {@link #search(float[][], SearchOptions)}, for queries that lie one after another in the
   * remaining values of a buffer. They are read in place, so they must not change during the call.
   * The buffer may be direct, must have the host's byte order, and keeps its position. {@link Hits}
   * copies the result into flat buffers.
   *
   * @param dimension that of the queries, which must be the index's
   */
  public Answer search(FloatBuffer queries, int dimension, SearchOptions options) {
    InvalidInputException.checkRange("the dimension", dimension, 1, Limits.MAX_DIMENSION);
    return withSnapshot(now -> search(now, QueryVectors.of(queries, dimension), options));
  }

  /**
   * Compares up to {@link Audit#MAX_QUERIES} of these queries with exact search, and sets the
   * effort of later searches with such a k and recall to the least that serves them. With {@link
   * OpenOptions#withAudits} off it then stays so, and the same queries always give the same effort.
   */
  public Audit audit(float[][] queries, SearchOptions options) {
    return withSnapshot(
        now ->
            Audit.of(
                now.audits()
                    .audit(
                        queries,
                        QueryConditions.NONE,
                        !options.filter().equals(Filter.NONE),
                        goal(now, options))));
  }

  /** Says why a search would refuse this query, if it would. */
  public Optional<String> queryFault(float[] query) {
    return live.peek().version().format().queryFault(query);
  }

  /** How many of a filter's ids the loaded shards lack, so that they have no effect. */
  public int countAbsent(Filter filter) {
    LoadedVersion version = live.peek().version();
    return filter.lists().countAbsent(version.shards().ids(), version.manifest().idType());
  }

  /**
   * Looks for a new version, new deletes and a new calibration now. A failure shows in the status,
   * and changes nothing.
   */
  public Status refresh() {
    live.refreshNow();
    return status();
  }

  public Status status() {
    Snapshot now = live.peek();
    SearchCounters counters = live.counters();
    return new Status(
        VersionInfo.of(now.manifest()),
        now.published(),
        now.version().shardNumbers().stream().boxed().toList(),
        now.version().placement(),
        now.version().engineBytes(),
        now.hiddenIds(),
        live.swaps(),
        live.failedRefreshes(),
        live.failure().orElse(null),
        live.refreshed(),
        counters.batches(),
        counters.queries(),
        counters.scannedQueries(),
        new Status.Auditing(
            now.audits().results().stream().map(Audit::of).toList(),
            auditThread.queries(),
            auditThread.time(),
            auditThread.failures()));
  }

  /** Waits for the searches and the refresh that are under way, then frees the index. */
  @Override
  public void close() {
    auditThread.close();
    live.close();
  }

  private <T> T withSnapshot(Function<Snapshot, T> use) {
    return live.withSnapshot(use)
        .orElseThrow(() -> new IllegalStateException("the index is closed"));
  }

  private static Answer search(Snapshot snapshot, QueryVectors queries, SearchOptions options) {
    HitBuffer hits =
        snapshot
            .audits()
            .search(
                queries,
                QueryConditions.NONE,
                !options.filter().equals(Filter.NONE),
                goal(snapshot, options));
    return new Answer(snapshot.manifest(), options.k(), snapshot.version().shardNumbers(), hits);
  }

  private static Goal goal(Snapshot snapshot, SearchOptions options) {
    Manifest manifest = snapshot.manifest();
    if (options.label() != null && !options.label().equals(manifest.label())) {
      throw new LabelMismatchException(options.label(), manifest.label());
    }
    double recall = Objects.requireNonNullElse(options.recall(), manifest.targetRecall());
    return snapshot.goal(options.k(), recall, options.filter().lists());
  }
}
