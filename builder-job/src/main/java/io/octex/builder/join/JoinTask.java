package io.octex.builder.join;

import io.octex.builder.input.InputBlock;
import io.octex.builder.spark.SpillFile;
import io.octex.builder.spark.TaskEngine;
import io.octex.lattice.data.Ids;
import io.octex.runtime.Answer;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.OpenOptions;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.io.function.IOConsumer;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;

/**
 * Answers one partition of a join's queries. It loads each group of shards once and streams all its
 * queries past it; the queries and their best hits so far wait on local disk for the next group. So
 * memory holds one group and one batch, nothing is shuffled, and a retry has nothing to clean up.
 *
 * @param location the index
 * @param build what every task searches, whatever has become live since
 */
record JoinTask(
    String location,
    String build,
    Broadcast<SerializableConfiguration> hadoop,
    TaskEngine engine,
    JoinRequest request,
    JoinAudit audit,
    int shardGroups)
    implements Serializable {
  /** A batch has enough queries to keep a GPU busy, unless they are long or want many hits. */
  private static final int BATCH_QUERIES = 1 << 13;

  private static final int BATCH_VALUES = 1 << 22;
  private static final int BATCH_HITS = 1 << 20;

  /** Some queries' ids, and their hits in the groups that were searched so far. */
  record Answered(Ids queries, Answer answer) implements Serializable {}

  private record Batch(Ids ids, List<float[]> vectors) implements Serializable {}

  /**
   * Searches all the queries before it returns, so that a slow consumer of the hits does not keep
   * the engine occupied.
   */
  Iterator<Answered> run(Iterator<InputBlock> blocks) throws IOException {
    return blocks.hasNext()
        ? engine.withOpenOptions(open -> searchAll(open, blocks)).iterator()
        : Collections.emptyIterator();
  }

  private SpillFile<Answered> searchAll(OpenOptions open, Iterator<InputBlock> blocks)
      throws IOException {
    try (SpillFile<Batch> batches = new SpillFile<>()) {
      SpillFile<Answered> answers = searchFirst(open, blocks, batches);
      for (int group = 1; group < shardGroups; group++) {
        try (SpillFile<Answered> earlier = answers) {
          answers = searchNext(open, group, batches, earlier.iterator());
        }
      }
      return answers;
    }
  }

  /** Searches the first group as the queries come, and keeps them if there are more groups. */
  private SpillFile<Answered> searchFirst(
      OpenOptions open, Iterator<InputBlock> blocks, SpillFile<Batch> kept) throws IOException {
    SpillFile<Answered> answers = new SpillFile<>();
    try (OctexIndex index = load(open, 0)) {
      audit.run(index, request.search());
      forEachBatch(
          blocks,
          index,
          batch -> {
            answers.add(new Answered(batch.ids(), search(index, batch)));
            if (shardGroups > 1) {
              kept.add(batch);
            }
          });
    }
    return answers;
  }

  private SpillFile<Answered> searchNext(
      OpenOptions open, int group, SpillFile<Batch> batches, Iterator<Answered> earlier)
      throws IOException {
    SpillFile<Answered> answers = new SpillFile<>();
    try (OctexIndex index = load(open, group)) {
      audit.run(index, request.search());
      for (Batch batch : batches) {
        answers.add(new Answered(batch.ids(), earlier.next().answer().with(search(index, batch))));
      }
    }
    return answers;
  }

  /** Checks the queries, and cuts them into batches whatever the size of the blocks. */
  private void forEachBatch(
      Iterator<InputBlock> blocks, OctexIndex index, IOConsumer<Batch> handler) throws IOException {
    int dimension = index.status().version().dimension();
    int size =
        Math.min(BATCH_QUERIES, Math.min(BATCH_VALUES / dimension, BATCH_HITS / request.k()));
    Batch batch = null;
    while (blocks.hasNext()) {
      InputBlock block = blocks.next();
      Ids ids = block.rows().ids();
      List<float[]> vectors = block.rows().queries(block.file(), index::queryFault);
      for (int row = 0; row < vectors.size(); row++) {
        if (batch == null) {
          batch = new Batch(new Ids(ids.type()), new ArrayList<>());
        }
        batch.ids().add(ids, row);
        batch.vectors().add(vectors.get(row));
        if (batch.vectors().size() == size) {
          handler.accept(batch);
          batch = null;
        }
      }
    }
    if (batch != null) {
      handler.accept(batch);
    }
  }

  private OctexIndex load(OpenOptions open, int group) throws IOException {
    TaskContext.get().killTaskIfInterrupted();
    return OctexIndex.open(
        location,
        open.withHadoop(hadoop.value().value())
            .withBuild(build)
            .withRefresh(Duration.ZERO)
            .withAudits(false)
            .withShardGroup(group, shardGroups));
  }

  private Answer search(OctexIndex index, Batch batch) {
    TaskContext.get().killTaskIfInterrupted();
    return index.search(batch.vectors().toArray(float[][]::new), request.search());
  }
}
