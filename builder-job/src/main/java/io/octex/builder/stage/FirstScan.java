package io.octex.builder.stage;

import io.octex.builder.input.Input;
import io.octex.builder.input.InputBlock;
import io.octex.builder.plan.InputSummary;
import io.octex.builder.spark.HeapLimiter;
import io.octex.builder.spark.Serialized;
import io.octex.builder.spark.SparkInternals;
import io.octex.builder.spark.SpillFile;
import io.octex.builder.spark.TreeMerge;
import io.octex.files.RowBlock;
import io.octex.lattice.data.Metric;
import io.octex.lattice.fit.Projection;
import io.octex.lattice.fit.Sample;
import io.octex.lattice.fit.TightFamilies;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/**
 * Reads an input once, and summarizes it. Until it is closed, the executors' disks also keep each
 * row's projection, in which the fit can look for tight families without a second read.
 */
final class FirstScan implements AutoCloseable {
  private record Scanner(int dimension, Metric metric, int maxBadRows) implements Serializable {
    /** A task's summary, and then the projections of each of its blocks. */
    Iterator<Object> scan(Iterator<InputBlock> blocks) throws Exception {
      Projection projection = new Projection(dimension, metric);
      SpillFile<float[]> projections = new SpillFile<>();
      Iterator<InputBlock> projected =
          IteratorUtils.transformedIterator(
              blocks,
              block -> {
                RowBlock rows = block.rows();
                Uncheck.accept(projections::add, projection.of(rows.values(), rows.ids().size()));
                return block;
              });
      Object summary =
          TreeMerge.summarize(
              () ->
                  new InputSummary(dimension, metric, maxBadRows)
                      .scan(TaskContext.getPartitionId(), projected),
              Sample.maxBytes(dimension));
      return IteratorUtils.chainedIterator(List.of(summary).iterator(), projections.iterator());
    }
  }

  private final int dimension;
  private final JavaRDD<Object> scanned;

  FirstScan(Input input, Metric metric, int maxBadRows) {
    dimension = input.dimension();
    scanned =
        input
            .inFewPartitions()
            .mapPartitions(new Scanner(dimension, metric, maxBadRows)::scan)
            .persist(StorageLevel.DISK_ONLY());
  }

  /** Runs the scan, and refuses a bad input. */
  @SuppressWarnings("unchecked") // Only summaries are serialized.
  InputSummary summary() {
    JavaRDD<Serialized<InputSummary>> summaries =
        scanned.filter(Serialized.class::isInstance).map(each -> (Serialized<InputSummary>) each);
    return TreeMerge.merge(summaries, InputSummary::merge, Sample.maxBytes(dimension)).orRefuse();
  }

  /** Whether the input, which has so many rows, has one of these families. */
  boolean hasAny(TightFamilies families, long rows) {
    int groups = TightFamilies.groups(rows);
    JavaPairRDD<Integer, float[]> dealt =
        scanned
            .filter(float[].class::isInstance)
            .flatMapToPair(
                block ->
                    families.deal((float[]) block, groups).entrySet().stream()
                        .map(group -> new Tuple2<>(group.getKey(), group.getValue()))
                        .iterator())
            .partitionBy(new HashPartitioner(groups));
    boolean found =
        dealt
            .values()
            .mapPartitions(
                group ->
                    List.of(
                            HeapLimiter.with(
                                TightFamilies.GROUP_BYTES, () -> families.anyIn(group)))
                        .iterator())
            .reduce(Boolean::logicalOr);
    SparkInternals.freeShuffle(dealt);
    return found;
  }

  @Override
  public void close() {
    scanned.unpersist(false);
  }
}
