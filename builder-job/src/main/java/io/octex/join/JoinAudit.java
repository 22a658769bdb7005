package io.octex.join;

import io.octex.builder.input.Input;
import io.octex.builder.input.InputBlock;
import io.octex.builder.spark.Serialized;
import io.octex.builder.spark.TreeMerge;
import io.octex.runtime.Audit;
import io.octex.runtime.table.QuerySample;
import io.octex.runtime.table.TableSearch;
import java.io.Serializable;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.CollectionAccumulator;

/**
 * Has every engine of a join audit the same sample of all its queries. So the effort, and with it
 * the hits, do not depend on how the queries were dealt to tasks.
 */
record JoinAudit(
    Broadcast<Serialized<QuerySample>> sample,
    boolean flagsMore,
    CollectionAccumulator<Serialized<Audit>> results)
    implements Serializable {

  /** Samples of up to this size in all go straight to the driver, which spares two shuffles. */
  private static final long DRIVER_BYTES = 128L << 20;

  /** Samples the queries, if they are to be audited. */
  static JoinAudit prepare(JavaSparkContext spark, Input queries, JoinTarget target)
      throws InterruptedException {
    QuerySample sample;
    if (target.earlySample().isPresent()) {
      sample = target.earlySample().get().get();
    } else {
      sample = target.isAudited() ? sample(queries) : new QuerySample(Audit.MAX_QUERIES);
    }
    return new JoinAudit(
        spark.broadcast(new Serialized<>(sample)),
        target.request().flagsMore(),
        spark.sc().collectionAccumulator());
  }

  /** Audits one loaded group of shards, which sets its effort. */
  Optional<Audit> run(TableSearch group) {
    return sample.value().get().rows().flatMap(queries -> group.audit(queries, flagsMore));
  }

  void report(Audit result) {
    results.add(new Serialized<>(result));
  }

  /** Once the join has run, the audit of the group of shards that had the lowest recall. */
  Optional<Audit> result() {
    return results.value().stream()
        .map(Serialized::get)
        .min(Comparator.comparingDouble(Audit::recall).thenComparingInt(Audit::raise));
  }

  private static QuerySample sample(Input queries) {
    long bytes = 2L * Audit.MAX_QUERIES * queries.dimension() * Float.BYTES;
    JavaRDD<InputBlock> blocks = queries.inFewPartitions();
    if (bytes * blocks.getNumPartitions() > DRIVER_BYTES) {
      return TreeMerge.run(blocks, JoinAudit::sample, QuerySample::merge, bytes);
    }
    return blocks
        .mapPartitions(part -> List.of(new Serialized<>(sample(part))).iterator())
        .collect()
        .stream()
        .map(Serialized::get)
        .reduce(new QuerySample(Audit.MAX_QUERIES), QuerySample::merge);
  }

  private static QuerySample sample(Iterator<InputBlock> blocks) {
    QuerySample sample = new QuerySample(Audit.MAX_QUERIES);
    blocks.forEachRemaining(block -> sample.add(block.rows().good()));
    return sample;
  }
}
