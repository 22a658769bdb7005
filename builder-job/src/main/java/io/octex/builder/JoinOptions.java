package io.octex.builder;

import io.octex.builder.join.JoinRequest;
import io.octex.builder.plan.Sizing;
import io.octex.files.column.Columns;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Limits;
import io.octex.runtime.EngineChoice;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a join is to return, and where it runs. Start from {@link #k}; each {@code with} method
 * returns a changed copy.
 */
public final class JoinOptions implements Cloneable {
  private final int k;
  private Columns columns = Columns.AUTOMATIC;
  private @Nullable Double recall;
  private @Nullable String label;
  private EngineChoice engine = EngineChoice.AUTO;
  private @Nullable Integer tasks;
  private @Nullable Integer shardGroups;
  private boolean audit = true;

  private JoinOptions(int k) {
    this.k = k;
  }

  /** Asks for so many hits for each query, up to 2,048. */
  public static JoinOptions k(int k) {
    InvalidInputException.checkRange("k", k, 1, Limits.MAX_K);
    return new JoinOptions(k);
  }

  /** Names the column of ids, where it is not obvious. For files, "" asks for row positions. */
  public JoinOptions withIdColumn(String name) {
    return edit(copy -> copy.columns = columns.withId(name));
  }

  /** Names the column of vectors, where it is not obvious. */
  public JoinOptions withVectorColumn(String name) {
    return edit(copy -> copy.columns = columns.withVector(name));
  }

  /** The recall to reach, in place of the build's target. 1 is exact search. */
  public JoinOptions withRecall(double recall) {
    Calibration.checkRecall(recall);
    return edit(copy -> copy.recall = recall);
  }

  /**
   * Refuses a live version with another label, whose vectors would be of another embedding model.
   */
  public JoinOptions withLabel(String label) {
    return edit(copy -> copy.label = label);
  }

  public JoinOptions withEngine(EngineChoice engine) {
    return edit(copy -> copy.engine = engine);
  }

  /**
   * The most tasks to share the queries. Without this, there is one for each GPU, or each executor.
   */
  public JoinOptions withTasks(int tasks) {
    InvalidInputException.checkRange("the number of tasks", tasks, 1, Integer.MAX_VALUE);
    return edit(copy -> copy.tasks = tasks);
  }

  /** In how many turns a task loads the shards. Without this, in as few as fit its memory. */
  public JoinOptions withShardGroups(int shardGroups) {
    InvalidInputException.checkRange(
        "the number of shard groups", shardGroups, 1, Sizing.MAX_SHARDS);
    return edit(copy -> copy.shardGroups = shardGroups);
  }

  /**
   * False keeps the calibrated effort. By default, a sample of the queries is first compared with
   * exact search to set it.
   */
  public JoinOptions withAudit(boolean audit) {
    return edit(copy -> copy.audit = audit);
  }

  Columns columns() {
    return columns;
  }

  JoinRequest request() {
    return new JoinRequest(k, recall, label, engine, tasks, shardGroups, audit);
  }

  private JoinOptions edit(Consumer<JoinOptions> change) {
    try {
      JoinOptions copy = (JoinOptions) clone();
      change.accept(copy);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
