package io.octex.builder.join;

import io.octex.files.hits.HitsBlock;
import io.octex.files.hits.HitsLayout;
import io.octex.files.hits.HitsWriter;
import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.Locale;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.TaskContext;

/**
 * The file that one task has written.
 *
 * @param hits those of all its queries together
 * @param queriesWithMore how many of its queries have more than k hits within the distance
 */
record HitsFile(String name, long queries, long hits, long queriesWithMore)
    implements Serializable {
  /**
   * Writes the current task's file, which appears only once it is whole. Every attempt at a task
   * uses the same name, so no query is in the folder twice.
   *
   * @param join tells the name from those of any other join
   */
  static HitsFile write(
      Iterator<QueryBatch> batches,
      String folder,
      UUID join,
      HitsLayout layout,
      Configuration hadoop)
      throws IOException {
    String name =
        String.format(
            Locale.ROOT, "part-%05d-%s.snappy.parquet", TaskContext.getPartitionId(), join);
    long queries = 0;
    long hits = 0;
    long queriesWithMore = 0;
    try (HitsWriter writer = HitsWriter.create(folder + "/" + name, layout, hadoop)) {
      while (batches.hasNext()) {
        HitsBlock block = batches.next().hits();
        writer.write(block);
        queries += block.queries().size();
        hits += block.hits().total();
        queriesWithMore += block.more().cardinality();
      }
      TaskContext.get().killTaskIfInterrupted();
      writer.commit();
    }
    return new HitsFile(name, queries, hits, queriesWithMore);
  }
}
