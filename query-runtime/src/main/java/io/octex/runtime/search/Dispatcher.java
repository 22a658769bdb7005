package io.octex.runtime.search;

import io.octex.lattice.engine.Footprint;
import io.octex.lattice.engine.QueryVectors;
import io.octex.lattice.engine.VectorPlace;
import io.octex.runtime.placement.LoadOptions;

/** Owns the searchers of one loaded version, and runs calls on them. Safe for many threads. */
public final class Dispatcher implements AutoCloseable {
  /** Small batches let the host's work on some overlap the GPU's work on others. */
  private static final int GPU_BATCH_QUERIES = 512;

  /** From so many queries with one filter, tensor cores scan at nearly their full speed. */
  private static final int BULK_QUERIES = 256;

  private final SearchedShards shards;
  private final boolean onGpu;
  private final int searchers;
  private final QueryBatcher forUsers;
  private final QueryBatcher forAudits;

  public Dispatcher(
      SearchedShards shards, LoadOptions options, VectorPlace vectors, SearchCounters counters) {
    this.shards = shards;
    onGpu = options.onGpu();
    searchers = onGpu ? Footprint.GPU_BATCHES * shards.replicas().size() : options.threads();
    ScanCosts scans =
        !onGpu
            ? ScanCosts.CPU
            : vectors == VectorPlace.HOST ? ScanCosts.GPU_WITH_HOST_VECTORS : ScanCosts.GPU;
    FilteredSearch search = new FilteredSearch(shards, scans);
    forUsers =
        new QueryBatcher(
            Footprint.BATCH_QUERIES,
            (searcher, queries, goal) -> {
              counters.countBatch(queries.count());
              counters.countScanned(search.run(searcher, queries, goal));
            });
    forAudits = new QueryBatcher(Footprint.BATCH_QUERIES, search::run);
    try {
      for (int number = 0; number < searchers; number++) {
        forUsers.add(shards.newSearcher(number, Footprint.BATCH_QUERIES));
      }
      forAudits.add(shards.newSearcher(searchers, Footprint.BATCH_QUERIES));
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  /**
   * On a GPU, a large call runs on several searchers at once. The CPU engine spreads a batch over
   * its threads itself.
   */
  public HitBuffer search(QueryVectors vectors, QueryConditions conditions, Goal goal) {
    boolean inBulk = onGpu && vectors.count() >= BULK_QUERIES;
    return run(
        shards.request(vectors, conditions, goal.mask(), goal.k(), inBulk),
        goal,
        forUsers,
        onGpu ? searchers : 1);
  }

  /** Audits have a searcher of their own, so that no user's query waits for one. */
  public HitBuffer searchForAudit(QueryVectors vectors, QueryConditions conditions, Goal goal) {
    return run(
        shards.request(vectors, conditions, goal.mask(), goal.k(), false), goal, forAudits, 1);
  }

  /** No search may be under way. */
  @Override
  public void close() {
    forUsers.close();
    forAudits.close();
  }

  private HitBuffer run(Request request, Goal goal, QueryBatcher batcher, int threads) {
    HitBuffer hits = request.hits();
    // A scan's rows are gathered once for each batch, so those batches are as large as can be.
    boolean mostlyWalks =
        request.vectors().count() <= GPU_BATCH_QUERIES
            || (!goal.point().effort().exact()
                && request.filters().apply(0).share() >= FilterPlanner.BROAD);
    request.forEachBatch(
        onGpu && mostlyWalks ? GPU_BATCH_QUERIES : Footprint.BATCH_QUERIES,
        threads,
        queries -> {
          if (hits.perQuery() > 0) {
            batcher.search(queries, goal);
          }
        });
    return hits;
  }
}
