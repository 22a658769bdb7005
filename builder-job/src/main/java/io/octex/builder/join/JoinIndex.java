package io.octex.builder.join;

import io.octex.builder.spark.EngineTurns;
import io.octex.builder.spark.Serialized;
import io.octex.builder.spark.TaskEngine;
import io.octex.runtime.PinnedChanges;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;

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
  EngineTurns.Turn<ShardGroup> take(int group) throws IOException {
    return groups.take(group, engine, hadoop.value().value(), () -> changes.value().get(), LINGER);
  }
}
