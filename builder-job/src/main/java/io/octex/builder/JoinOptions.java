package io.octex.builder;

import io.octex.gpu.EngineChoice;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Limits;
import io.octex.runtime.Filter;
import io.octex.runtime.SearchOptions;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a join is to return, and where it runs.
 *
 * @param k the hits for each query, up to 2,048
 * @param recall the recall to reach, of which 1 is exact search; null for the build's target
 * @param label the label that the live version must have, or null for any
 * @param tasks the most tasks to share the queries; null for one for each GPU, or each executor
 * @param shardGroups in how many turns a task loads the shards; null for as few as fit
 * @param audit whether a sample of the queries is first compared with exact search, to set the
 *     effort
 */
public record JoinOptions(
    int k,
    @Nullable Double recall,
    @Nullable String label,
    EngineChoice engine,
    @Nullable Integer tasks,
    @Nullable Integer shardGroups,
    boolean audit)
    implements Serializable {
  public JoinOptions {
    InvalidInputException.checkRange("k", k, 1, Limits.MAX_K);
    if (recall != null) {
      Calibration.checkRecall(recall);
    }
    if (tasks != null) {
      InvalidInputException.checkRange("the number of tasks", tasks, 1, Integer.MAX_VALUE);
    }
    if (shardGroups != null) {
      InvalidInputException.checkRange(
          "the number of shard groups", shardGroups, 1, Capacity.MAX_SHARDS);
    }
  }

  public static JoinOptions k(int k) {
    return new JoinOptions(k, null, null, EngineChoice.AUTO, null, null, true);
  }

  public JoinOptions withRecall(double recall) {
    return new JoinOptions(k, recall, label, engine, tasks, shardGroups, audit);
  }

  /** Guards against queries from one embedding model meeting an index of another. */
  public JoinOptions withLabel(String label) {
    return new JoinOptions(k, recall, label, engine, tasks, shardGroups, audit);
  }

  public JoinOptions withEngine(EngineChoice engine) {
    return new JoinOptions(k, recall, label, engine, tasks, shardGroups, audit);
  }

  public JoinOptions withTasks(int tasks) {
    return new JoinOptions(k, recall, label, engine, tasks, shardGroups, audit);
  }

  public JoinOptions withShardGroups(int shardGroups) {
    return new JoinOptions(k, recall, label, engine, tasks, shardGroups, audit);
  }

  public JoinOptions withAudit(boolean audit) {
    return new JoinOptions(k, recall, label, engine, tasks, shardGroups, audit);
  }

  SearchOptions search() {
    return new SearchOptions(k, recall, Filter.NONE, label);
  }
}
