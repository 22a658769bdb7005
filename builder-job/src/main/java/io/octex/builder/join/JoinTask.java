package io.octex.builder.join;

import io.octex.builder.input.InputBlock;
import io.octex.builder.spark.SpillFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.StreamSupport;
import org.apache.commons.io.IOUtils;

/**
 * Answers one partition of a join's queries. It streams all of them past each group of shards in
 * turn; the queries and their best hits so far wait on local disk for the next group. So an engine
 * holds one group, nothing is shuffled, and a retry has nothing to clean up.
 *
 * @param batchSize the most queries to search for at once
 */
record JoinTask(JoinIndex index, JoinRequest request, JoinAudit audit, int batchSize)
    implements Serializable {
  Iterator<QueryBatch> run(Iterator<InputBlock> blocks) throws IOException {
    Iterator<QueryBatch> batches = batches(blocks);
    if (!batches.hasNext()) {
      return batches;
    }
    SpillFile<QueryBatch> waiting = null;
    for (int group = 0; group < index.groups().count(); group++) {
      // The batches are computed lazily, by the group before or by a join that feeds this one. That
      // search has to end first, since the engine may not have room for both groups.
      if (group > 0 || index.engine().turns().isHeld()) {
        SpillFile<QueryBatch> earlier = waiting;
        waiting = new SpillFile<>();
        while (batches.hasNext()) {
          waiting.add(batches.next());
        }
        IOUtils.close(earlier);
        batches = waiting.iterator();
      }

      batches = new GroupSearch(batches, index.take(group), audit, request);
    }
    return batches;
  }

  private Iterator<QueryBatch> batches(Iterator<InputBlock> blocks) {
    return StreamSupport.stream(
            Spliterators.spliteratorUnknownSize(blocks, Spliterator.ORDERED), false)
        .flatMap(block -> QueryBatch.of(block, batchSize).stream())
        .iterator();
  }
}
