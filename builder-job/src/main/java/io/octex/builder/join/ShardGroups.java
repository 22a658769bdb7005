package io.octex.builder.join;

import io.octex.builder.spark.EngineTurns;
import io.octex.builder.spark.TaskEngine;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.OpenOptions;
import io.octex.runtime.PinnedChanges;
import io.octex.runtime.table.SearchTerms;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.function.IOSupplier;
import org.apache.hadoop.conf.Configuration;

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
  EngineTurns.Turn<ShardGroup> take(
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
}
