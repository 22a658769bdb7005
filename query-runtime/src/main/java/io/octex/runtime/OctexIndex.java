package io.octex.runtime;

import io.octex.lattice.data.Ids;
import io.octex.runtime.internal.LoadedIndex;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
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
  private final Follower follower;

  /** Has a thread for deletes and one for versions, so that a load holds up no delete. */
  private final ScheduledExecutorService refresher =
      Executors.newScheduledThreadPool(
          2,
          task -> {
            Thread thread = new Thread(task, "octex-refresh");
            thread.setDaemon(true);
            return thread;
          });

  private final Auditor auditor = new Auditor(this::auditSample);
  private volatile boolean closed;

  @SuppressWarnings("FutureReturnValueIgnored") // A refresh reports its failures in the status.
  private OctexIndex(Follower follower, Duration refresh) {
    this.follower = follower;
    if (!refresh.isZero()) {
      long nanos = refresh.toNanos();
      refresher.scheduleWithFixedDelay(
          follower::refreshDeletes, nanos, nanos, TimeUnit.NANOSECONDS);
      refresher.scheduleWithFixedDelay(
          () -> follower.refreshVersion(false), nanos, nanos, TimeUnit.NANOSECONDS);
    }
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
    OctexIndex index = new OctexIndex(new Follower(location, options), options.refresh());
    if (options.audits()) {
      index.auditor.start();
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
    return withView(view -> view.search(queries, options)).orElseThrow(OctexIndex::closedError);
  }

  /**
   * Compares up to {@link Audit#MAX_QUERIES} of these queries with exact search, and sets the
   * effort of later searches with such a k and recall to the least that serves them. With {@link
   * OpenOptions#withAudits} off it then stays so, and the same queries always give the same effort.
   */
  public Audit audit(float[][] queries, SearchOptions options) {
    return withView(view -> view.audit(queries, options)).orElseThrow(OctexIndex::closedError);
  }

  /** Says why a search would refuse this query, if it would. */
  public Optional<String> queryFault(float[] query) {
    return follower.view().index().format().queryFault(query);
  }

  /** How many of these ids the loaded shards lack, and a {@link Filter} would therefore ignore. */
  public int countAbsent(Ids ids) {
    LoadedIndex index = follower.view().index();
    Ids typed = Filter.as(index.manifest().idType(), ids);
    return ids.size() - typed.size() + index.countAbsent(typed);
  }

  /**
   * Looks for a new version, new deletes and a new calibration now. A failure shows in the status,
   * and changes nothing.
   */
  public Status refresh() {
    follower.refreshDeletes();
    follower.refreshVersion(true);
    return status();
  }

  public Status status() {
    return follower.status(auditor);
  }

  /** Waits for the searches and the refresh that are under way, then frees the index. */
  @Override
  public void close() {
    closed = true;
    refresher.shutdown();
    auditor.close();
    follower.close();
  }

  private int auditSample() {
    return withView(View::auditSample).orElse(0);
  }

  /** Keeps the version loaded while it is used. There is none once the index is closed. */
  private <T> Optional<T> withView(Function<View, T> use) {
    while (!closed) {
      View view = follower.view();
      // This fails only if a swap or a close has just retired the version.
      if (view.index().retain()) {
        try {
          return Optional.of(use.apply(view));
        } finally {
          view.index().release();
        }
      }
    }
    return Optional.empty();
  }

  private static IllegalStateException closedError() {
    return new IllegalStateException("the index is closed");
  }
}
