package io.octex.builder.stage;

import io.octex.builder.plan.InputSummary;
import io.octex.builder.plan.Plan;
import io.octex.builder.shuffle.DuplicateIds;
import io.octex.builder.shuffle.RowBatch;
import io.octex.builder.shuffle.RowRouter;
import io.octex.builder.spark.HeapLimiter;
import io.octex.builder.spark.Serialized;
import io.octex.builder.spark.SparkInternals;
import io.octex.builder.stage.FitStage.Fitted;
import io.octex.files.row.BadRow;
import io.octex.format.PartFiles;
import io.octex.format.StoredFile;
import io.octex.format.resume.Receipt;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.engine.Part;
import io.octex.lattice.engine.PartBuilder;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.Table;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;

/**
 * Shuffles the rows into parts by their vectors' fingerprints. Once the ids are known to be unique,
 * each part's task sketches and writes it.
 */
final class EncodeStage {
  /** One shard's parts. A shard that no vector hashed to does not exist. */
  record EncodedShard(int shard, int rows, long ids, List<PartFiles> parts)
      implements Serializable {
    /** Gives a shard what its lists and neighbor rows are built from. */
    void readSketches(BuildContext context, Shard target) throws IOException {
      context.files().readTables(parts, Table.ofSketches(target.model()), target);
    }
  }

  /** What a task makes of its batches. Nothing means that the input was not the surveyed one. */
  private interface Work<R> extends Serializable {
    Optional<R> run(int task, Iterator<Serialized<RowBatch>> batches, Plan plan) throws IOException;
  }

  private EncodeStage() {}

  static List<EncodedShard> run(Fitted fitted, BuildContext context, int maxBadRows)
      throws IOException {
    Plan plan = fitted.plan();
    Map<Integer, Receipt> parts = context.finished("part");
    int[] missing = IntStream.range(0, plan.parts()).filter(p -> !parts.containsKey(p)).toArray();
    long ids = parts.values().stream().mapToLong(Receipt::ids).sum();
    if (missing.length > 0 || fitted.rows() - ids > maxBadRows) {
      parts.putAll(encode(fitted, context, missing, maxBadRows));
    }
    List<EncodedShard> shards = groupByShard(parts, plan);
    InvalidInputException.check(!shards.isEmpty(), "the input has no rows that can be indexed");
    return shards;
  }

  private static Map<Integer, Receipt> encode(
      Fitted fitted, BuildContext context, int[] parts, int maxBadRows) throws IOException {
    int count = fitted.plan().parts();
    int[] idChecks =
        IntStream.range(count, fitted.plan().positionalIds() ? count : 2 * count).toArray();
    int[] tasks = IntStream.concat(IntStream.of(parts), IntStream.of(idChecks)).toArray();
    JavaPairRDD<Integer, Serialized<RowBatch>> shuffled =
        fitted
            .input()
            .blocks()
            .mapPartitions(blocks -> new RowRouter(context.plan(), tasks, blocks).rounds())
            .flatMapToPair(List::iterator)
            .partitionBy(new HashPartitioner(2 * count)); // An Integer is its own hash.
    Map<Integer, DuplicateIds> found =
        runTasks(
            shuffled.values(),
            idChecks,
            context,
            (task, batches, plan) -> findDuplicates(batches, plan, maxBadRows));
    DuplicateIds duplicates = DuplicateIds.merge(List.copyOf(found.values()));
    List<BadRow> skipped =
        Stream.concat(fitted.badRows().stream(), duplicates.skipped().stream()).toList();
    if (skipped.size() > maxBadRows) {
      throw InputSummary.tooMany(duplicates.skipped().get(0), maxBadRows);
    }
    if (!skipped.isEmpty()) {
      SkippedRows.write(context.files(), skipped);
    }
    Map<Integer, Receipt> written =
        runTasks(
            shuffled.values(),
            parts,
            context,
            (task, batches, plan) -> write(task, batches, plan, duplicates, context));
    // After a failure, tasks may still be reading the shuffle, so then it is left to Spark's
    // cleaner.
    SparkInternals.freeShuffle(shuffled);
    return written;
  }

  private static Optional<DuplicateIds> findDuplicates(
      Iterator<Serialized<RowBatch>> batches, Plan plan, int maxBadRows) {
    List<RowBatch> all = new ArrayList<>();
    return drain(batches, plan, all::add)
        ? Optional.of(DuplicateIds.find(all, maxBadRows))
        : Optional.empty();
  }

  private static Optional<Receipt> write(
      int number,
      Iterator<Serialized<RowBatch>> batches,
      Plan plan,
      DuplicateIds duplicates,
      BuildContext context)
      throws IOException {
    PartBuilder builder = new PartBuilder(plan.idType(), plan.model().format().vectorBytes());
    Set<String> met = new HashSet<>();
    Consumer<RowBatch> add =
        batch -> {
          for (int row = 0; row < batch.ids.size(); row++) {
            if (duplicates.admits(batch.ids, row, met)) {
              batch.copyTo(builder, row);
            }
          }
        };
    if (!drain(batches, plan, add)) {
      return Optional.empty();
    }
    Part part = builder.build(plan.model());
    List<StoredFile> files =
        part.rows() == 0
            ? List.of()
            : context.files().writePart(plan.shardOf(number), number, plan.model(), part).files();
    return Optional.of(
        context.finish("part", number, new Receipt(files, part.rows(), part.ids().size(), null)));
  }

  /** Hands over a task's batches, and returns whether they were dealt from the surveyed input. */
  private static boolean drain(
      Iterator<Serialized<RowBatch>> batches, Plan plan, Consumer<RowBatch> handler) {
    long digest = 0;
    while (batches.hasNext()) {
      RowBatch batch = batches.next().get();
      digest += batch.roundDigest();
      handler.accept(batch);
    }
    return digest == plan.digest();
  }

  /** Runs some of the shuffle's tasks. Spark keeps the shuffle, so the input is read only once. */
  private static <R extends Serializable> Map<Integer, R> runTasks(
      JavaRDD<Serialized<RowBatch>> shuffled, int[] tasks, BuildContext context, Work<R> work) {
    List<Serialized<R>>[] results =
        shuffled
            .mapPartitions(
                batches -> {
                  Plan plan = context.plan();
                  int task = TaskContext.getPartitionId();
                  return HeapLimiter.with(
                          plan.capacity().taskHeap(), () -> work.run(task, batches, plan))
                      .map(Serialized::new)
                      .stream()
                      .iterator();
                })
            .collectPartitions(tasks);
    Map<Integer, R> byTask = new TreeMap<>();
    for (int i = 0; i < tasks.length; i++) {
      InvalidInputException.check(
          !results[i].isEmpty(),
          "the input changed while it was being indexed; run the build again");
      byTask.put(tasks[i], results[i].get(0).get());
    }
    return byTask;
  }

  private static List<EncodedShard> groupByShard(Map<Integer, Receipt> parts, Plan plan) {
    Map<Integer, List<Receipt>> shards = new TreeMap<>();
    new TreeMap<>(parts)
        .forEach(
            (number, part) -> {
              if (part.rows() > 0) {
                shards.computeIfAbsent(plan.shardOf(number), shard -> new ArrayList<>()).add(part);
              }
            });
    return shards.entrySet().stream()
        .map(
            shard ->
                new EncodedShard(
                    shard.getKey(),
                    shard.getValue().stream().mapToInt(Receipt::rows).sum(),
                    shard.getValue().stream().mapToLong(Receipt::ids).sum(),
                    shard.getValue().stream().map(Receipt::part).toList()))
        .toList();
  }
}
