package io.octex.builder.join;

import io.octex.builder.input.Input;
import io.octex.builder.input.InputBlock;
import io.octex.builder.spark.Serialized;
import io.octex.builder.spark.TreeMerge;
import io.octex.files.RowBlock;
import io.octex.format.Manifest;
import io.octex.lattice.calibrate.QuerySample;
import io.octex.runtime.Audit;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.SearchOptions;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.CollectionAccumulator;

/**
 * Has every task of a join audit the same sample of all its queries. So the effort, and with it the
 * hits, do not depend on how the queries were dealt to tasks.
 */
record JoinAudit(Broadcast<float[][]> sample, CollectionAccumulator<Serialized<Audit>> results)
    implements Serializable {
  /** Samples the queries, unless audits are off or the search is exact anyway. */
  static JoinAudit prepare(
      JavaSparkContext spark, Input queries, Manifest build, JoinRequest request) {
    double recall = Objects.requireNonNullElse(request.recall(), build.targetRecall());
    List<float[]> sample =
        request.audit() && !build.calibration().effort(recall, request.k()).exact()
            ? sample(queries)
            : List.of();
    return new JoinAudit(
        spark.broadcast(sample.toArray(float[][]::new)), spark.sc().collectionAccumulator());
  }

  /**
   * Audits one loaded group of shards, which sets its effort. Bad queries are skipped, since the
   * search reports them with their ids.
   */
  void run(OctexIndex index, SearchOptions options) {
    float[][] queries =
        Arrays.stream(sample.value())
            .filter(query -> index.queryFault(query).isEmpty())
            .toArray(float[][]::new);
    if (queries.length > 0) {
      results.add(new Serialized<>(index.audit(queries, options)));
    }
  }

  /** Once the join has run, the audit of the group of shards that had the lowest recall. */
  Optional<Audit> result() {
    return results.value().stream()
        .map(Serialized::get)
        .min(Comparator.comparingDouble(Audit::recall).thenComparingInt(Audit::raise));
  }

  private static List<float[]> sample(Input queries) {
    int dimension = queries.dimension();
    long bytes = (long) Audit.MAX_QUERIES * dimension * Float.BYTES;
    return TreeMerge.run(
            queries.inFewPartitions(),
            blocks -> sample(blocks, dimension),
            QuerySample::merge,
            bytes)
        .queries();
  }

  private static QuerySample sample(Iterator<InputBlock> blocks, int dimension) {
    QuerySample sample = new QuerySample(Audit.MAX_QUERIES);
    blocks.forEachRemaining(
        block -> {
          RowBlock rows = block.rows();
          for (int row = 0; row < rows.rows(); row++) {
            sample.add(
                rows.ids().hash(row),
                Arrays.copyOfRange(rows.values(), row * dimension, (row + 1) * dimension));
          }
        });
    return sample;
  }
}
