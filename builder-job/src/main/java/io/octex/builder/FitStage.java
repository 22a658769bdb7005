package io.octex.builder;

import io.octex.files.row.BadRow;
import io.octex.lattice.calibrate.Calibrator;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Metric;
import io.octex.lattice.fit.ModelFit;
import io.octex.lattice.fit.Sample;
import io.octex.lattice.model.Model;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function2;

/** Scans the input, to check, digest and sample it; then fits the model and plans the shards. */
final class FitStage {
  /** A cluster's executors may not all be there yet when its cores are counted. */
  private static final int MIN_CLUSTER_TASKS = 32;

  /**
   * A task holds its sample, the growing buffer that it is packed in, and the copies that Spark
   * sends.
   */
  private static final int SAMPLE_COPIES = 6;

  private FitStage() {}

  /**
   * The stage's result.
   *
   * @param queries what the Calibrate stage is to search for
   */
  record Fitted(Input input, Plan plan, List<BadRow> badRows, List<float[]> queries) {
    /** All rows of the input, good and bad. */
    long rows() {
      return plan.capacity().rows().count() + badRows.size();
    }
  }

  static Fitted run(JavaSparkContext spark, Input input, BuildOptions options) throws IOException {
    Survey survey = survey(spark, input, options.metric(), options.maxBadRows());
    Survey queries =
        options.queries() == null
            ? survey
            : survey(spark, Input.of(spark, options.queries()), options.metric(), 0);
    Model model =
        ModelFit.fit(survey.sample(), options.metric(), options.tuning(), options.float32());
    List<float[]> chosen =
        Arrays.stream(queries.sample().vectors()).limit(Calibrator.QUERIES).toList();
    for (float[] query : chosen) {
      model
          .format()
          .queryFault(query)
          .ifPresent(
              fault -> {
                throw new InvalidInputException("a calibration query: " + fault);
              });
    }
    Plan plan = Plan.of(input, survey, model, options, queries.digest());
    return new Fitted(input, plan, survey.badRows(), chosen);
  }

  /** Each task of a scan holds a sample, so tasks are few. */
  static int tasks(JavaSparkContext spark) {
    return Math.max(2 * spark.defaultParallelism(), spark.isLocal() ? 1 : MIN_CLUSTER_TASKS);
  }

  /** Executors merge the tasks' samples, and one reaches the driver. */
  private static Survey survey(JavaSparkContext spark, Input input, Metric metric, int maxBadRows) {
    int dimension = input.dimension();

    long heap = SAMPLE_COPIES * Sample.maxBytes(dimension);
    Function2<Packed<Survey>, Packed<Survey>, Packed<Survey>> merge =
        (left, right) ->
            HeapShare.with(2 * heap, () -> new Packed<>(left.unpack().merge(right.unpack())));
    return input
        .blocks()
        .coalesce(tasks(spark))
        .mapPartitions(
            blocks ->
                List.of(
                        HeapShare.with(
                            heap,
                            () ->
                                new Packed<>(
                                    new Survey(dimension, metric, maxBadRows)
                                        .scan(TaskContext.getPartitionId(), blocks))))
                    .iterator())
        .treeAggregate(
            new Packed<>(new Survey(dimension, metric, maxBadRows)), merge, merge, 3, true)
        .unpack()
        .orRefuse();
  }
}
