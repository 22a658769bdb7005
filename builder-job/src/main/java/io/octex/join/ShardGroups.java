package io.octex.join;

import io.octex.builder.spark.EngineCache;
import io.octex.builder.spark.Serialized;
import io.octex.builder.spark.TaskEngine;
import io.octex.runtime.Audit;
import io.octex.runtime.Filter;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.OpenOptions;
import io.octex.runtime.PinnedChanges;
import io.octex.runtime.table.SearchTerms;
import io.octex.runtime.table.TableSearch;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.function.IOSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * How one join divides the shards. Its tasks on an engine load each group together, once.
 *
 * @param join tells these groups from those of any other join
 */
record ShardGroups(UUID join, String location, SearchTerms terms, int count)
    implements Serializable {
  /**
   * Waits for the engine, and loads a group unless that is loaded.
   *
   * @param changes the build, its deletes and its upserts; asked for only in order to load
   * @param linger how long the group stays loaded once it is unused
   */
  EngineCache.Turn<ShardGroup> take(
      int group,
      TaskEngine engine,
      Configuration hadoop,
      IOSupplier<PinnedChanges> changes,
      Duration linger)
      throws IOException {
    IOSupplier<ShardGroup> load =
        () -> {
          OpenOptions options =
              engine
                  .openOptions()
                  .withHadoop(hadoop)
                  .withChanges(changes.get())
                  .withColumns(terms.indexColumns())
                  .withRefresh(Duration.ZERO)
                  .withAudits(false)
                  .withShardGroup(group, count);
          return new ShardGroup(OctexIndex.open(location, options), terms);
        };
    return engine.turns().take(List.of(join, group), load, linger);
  }

  /**
   * One loaded group of shards, which a join's tasks on one engine share. Safe for many threads.
   */
  static final class ShardGroup implements Closeable {
    private final OctexIndex index;
    private final TableSearch search;
    private boolean audited;
    private @Nullable Audit result;

    ShardGroup(OctexIndex index, SearchTerms terms) {
      this.index = index;
      search = new TableSearch(index, terms, Filter.NONE);
    }

    /**
     * The first task to come audits the group, which sets its effort, while the others wait. Each
     * reports the result, since Spark drops the reports of a task that fails.
     */
    synchronized TableSearch audited(JoinAudit audit) {
      if (!audited) {
        result = audit.run(search).orElse(null);
        audited = true;
      }
      if (result != null) {
        audit.report(result);
      }
      return search;
    }

    @Override
    public void close() {
      index.close();
    }
  }

  /**
   * The index as a join's tasks find it.
   *
   * @param changes the build, its deletes and its upserts, whatever has been stored since the start
   */
  record JoinIndex(
      ShardGroups groups,
      TaskEngine engine,
      Broadcast<SerializableConfiguration> hadoop,
      Broadcast<Serialized<PinnedChanges>> changes)
      implements Serializable {
    /** An executor is not told when a job ends, so it keeps a group this long for more tasks. */
    private static final Duration LINGER = Duration.ofSeconds(10);

    /** Waits for the engine, and loads the group unless another task has. */
    EngineCache.Turn<ShardGroups.ShardGroup> take(int group) throws IOException {
      return groups.take(
          group, engine, hadoop.value().value(), () -> changes.value().get(), LINGER);
    }
  }
}
