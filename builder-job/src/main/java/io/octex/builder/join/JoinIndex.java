package io.octex.builder.join;

import io.octex.builder.spark.EngineTurns;
import io.octex.builder.spark.Serialized;
import io.octex.builder.spark.TaskEngine;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.OpenOptions;
import io.octex.runtime.PinnedChanges;
import io.octex.runtime.table.SearchTerms;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;

/**
 * The index as one join sees it. The tasks on an engine load each group of its shards together,
 * once.
 *
 * @param join tells this join's groups from those of any other
 * @param changes the build, its deletes and its upserts, as every task sees them whatever has been
 *     stored since
 */
record JoinIndex(
    UUID join,
    String location,
    Broadcast<Serialized<PinnedChanges>> changes,
    Broadcast<SerializableConfiguration> hadoop,
    TaskEngine engine,
    SearchTerms terms,
    int shardGroups)
    implements Serializable {
  /** An executor is not told when a job ends, so it keeps a group this long for more tasks. */
  private static final Duration LINGER = Duration.ofSeconds(10);

  /** Longer than any scan of the queries. */
  private static final Duration UNTIL_CLOSED = Duration.ofDays(7);

  /** Waits for the engine, and loads the group unless another task has. */
  EngineTurns.Turn<ShardGroup> take(int group) throws IOException {
    return take(group, LINGER);
  }

  /**
   * Where Spark runs in this process, starts to load the first group while Spark does other work.
   * Closing the result frees what is then left on the engine.
   */
  Closeable loadAhead() {
    CompletableFuture<Void> loading =
        CompletableFuture.runAsync(this::loadFirst, GroupSearch.HELPERS);
    return () -> {
      // A join that has failed does not wait for the load to end.
      var unused = loading.thenRun(() -> engine.turns().closeUnused());
    };
  }

  private void loadFirst() {
    try {
      take(0, UNTIL_CLOSED).close();
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      // The first task loads the group again, and reports what goes wrong.
    }
  }

  private EngineTurns.Turn<ShardGroup> take(int group, Duration linger) throws IOException {
    return engine.turns().take(List.of(join, group), () -> load(group), linger);
  }

  private ShardGroup load(int group) throws IOException {
    OpenOptions options =
        engine
            .openOptions()
            .withHadoop(hadoop.value().value())
            .withChanges(changes.value().get())
            .withColumns(terms.indexColumns())
            .withRefresh(Duration.ZERO)
            .withAudits(false)
            .withShardGroup(group, shardGroups);
    return new ShardGroup(OctexIndex.open(location, options), terms);
  }
}
