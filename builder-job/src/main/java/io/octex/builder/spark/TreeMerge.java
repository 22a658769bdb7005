package io.octex.builder.spark;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.api.java.function.Function2;
import scala.Tuple2;

/**
 * Merges one large value from each partition on the executors, so that only the result reaches the
 * driver. Spark's {@code treeAggregate} would do the same, but would serialize and read a {@link
 * Serialized} value again for every single merge.
 */
public final class TreeMerge {
  private static final int FAN_IN = 6;

  /**
   * A task holds a summary, the growing buffer that it is serialized into, and the copies that
   * Spark sends.
   */
  private static final int COPIES = 6;

  private TreeMerge() {}

  /**
   * Summarizes each partition, and merges the summaries in no particular order.
   *
   * @param summaryBytes the most heap that one summary takes
   */
  public static <I, T extends Serializable> T run(
      JavaRDD<I> input,
      Function<Iterator<I>, T> summarize,
      Function2<T, T, T> merge,
      long summaryBytes) {
    return merge(
        input.mapPartitions(
            items -> List.of(summarize(() -> summarize.call(items), summaryBytes)).iterator()),
        merge,
        summaryBytes);
  }

  /** Makes a task's summary, once the heap has room for it. */
  public static <T extends Serializable> Serialized<T> summarize(
      Callable<T> summarize, long summaryBytes) throws Exception {
    return HeapLimiter.with(COPIES * summaryBytes, () -> new Serialized<>(summarize.call()));
  }

  /** Merges summaries, of which each partition has one. */
  public static <T extends Serializable> T merge(
      JavaRDD<Serialized<T>> each, Function2<T, T, T> merge, long summaryBytes) {
    long heap = COPIES * summaryBytes;
    JavaRDD<Serialized<T>> level = each;
    while (level.getNumPartitions() > 1) {
      int groups = (level.getNumPartitions() + FAN_IN - 1) / FAN_IN;
      level =
          level
              .mapToPair(summary -> new Tuple2<>(TaskContext.getPartitionId() % groups, summary))
              .partitionBy(new HashPartitioner(groups))
              .values()
              .mapPartitions(
                  summaries ->
                      List.of(HeapLimiter.with(2 * heap, () -> mergeAll(summaries, merge)))
                          .iterator());
    }
    return level.collect().get(0).get();
  }

  private static <T extends Serializable> Serialized<T> mergeAll(
      Iterator<Serialized<T>> summaries, Function2<T, T, T> merge) throws Exception {
    T merged = summaries.next().get();
    while (summaries.hasNext()) {
      merged = merge.call(merged, summaries.next().get());
    }
    return new Serialized<>(merged);
  }
}
