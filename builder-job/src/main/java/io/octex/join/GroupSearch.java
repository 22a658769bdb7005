package io.octex.join;

import io.octex.builder.spark.EngineCache;
import io.octex.lattice.data.Parallel;
import io.octex.runtime.table.TableSearch;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * A task's batches, as one group of shards answers them. Another thread searches for one batch
 * while the task's own reads the next and writes the last, so that none waits for the others.
 */
final class GroupSearch implements Iterator<QueryBatch> {
  private static final Executor SEARCH_THREADS =
      Executors.newCachedThreadPool(Parallel.daemons("octex-join"));

  private final Iterator<QueryBatch> batches;
  private final JoinRequest request;
  private final EngineCache.Turn<ShardGroups.ShardGroup> turn;
  private final TableSearch group;
  private @Nullable CompletableFuture<QueryBatch> searching;

  /** Takes over the turn, and ends it after the last batch or with the task. */
  GroupSearch(
      Iterator<QueryBatch> batches,
      EngineCache.Turn<ShardGroups.ShardGroup> turn,
      JoinAudit audit,
      JoinRequest request) {
    this.batches = batches;
    this.request = request;
    this.turn = turn;
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> turn.close());
    group = turn.value().audited(audit);
    searching = start(batches.next());
  }

  @Override
  public boolean hasNext() {
    return searching != null;
  }

  @Override
  public QueryBatch next() {
    CompletableFuture<QueryBatch> current = searching;
    if (current == null) {
      throw new NoSuchElementException();
    }
    QueryBatch following = batches.hasNext() ? batches.next() : null;
    QueryBatch answered = await(current);
    if (following == null) {
      searching = null;
      turn.close();
    } else {
      searching = start(following);
    }
    return answered;
  }

  private CompletableFuture<QueryBatch> start(QueryBatch batch) {
    TaskContext.get().killTaskIfInterrupted();
    return CompletableFuture.supplyAsync(() -> batch.searched(group, request), SEARCH_THREADS);
  }

  private static QueryBatch await(CompletableFuture<QueryBatch> search) {
    try {
      return search.join();
    } catch (CompletionException e) {
      throw ExceptionUtils.asRuntimeException(Objects.requireNonNullElse(e.getCause(), e));
    }
  }
}
