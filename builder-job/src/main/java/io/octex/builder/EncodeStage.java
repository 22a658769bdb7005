package io.octex.builder;

import io.octex.builder.FitStage.Fitted;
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
import org.apache.spark.ContextCleaner;
import org.apache.spark.HashPartitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Option;

/**
 * Shuffles the rows into parts by their vectors' fingerprints. Once the ids are known to be unique,
 * each part's task sketches and writes it.
 */
final class EncodeStage {
  /** One shard's parts. A shard that no vector hashed to does not exist. */
  record Encoded(int shard, int rows, long ids, List<PartFiles> parts) implements Serializable {
    /** Gives a shard what its lists and neighbor rows are built from. */
    void readSketches(Workspace workspace, Shard target) throws IOException {
      workspace.files().readTables(parts, Table.ofSketches(target.model()), target);
    }
  }

  /** What a task makes of its parcels. Nothing means that the input was not the surveyed one. */
  private interface Work<R> extends Serializable {
    Optional<R> run(int task, Iterator<Packed<Parcel>> parcels, Plan plan) throws IOException;
  }

  private EncodeStage() {}

  static List<Encoded> run(Fitted fitted, Workspace workspace, int maxBadRows) throws IOException {
    Plan plan = fitted.plan();
    Map<Integer, Receipt> parts = workspace.finished("part");
    int[] missing = IntStream.range(0, plan.parts()).filter(p -> !parts.containsKey(p)).toArray();
    long ids = parts.values().stream().mapToLong(Receipt::ids).sum();
    if (missing.length > 0 || fitted.rows() - ids > maxBadRows) {
      parts.putAll(encode(fitted, workspace, missing, maxBadRows));
    }
    List<Encoded> shards = groupByShard(parts, plan);
    InvalidInputException.check(!shards.isEmpty(), "the input has no rows that can be indexed");
    return shards;
  }

  private static Map<Integer, Receipt> encode(
      Fitted fitted, Workspace workspace, int[] parts, int maxBadRows) throws IOException {
    int count = fitted.plan().parts();
    int[] idChecks =
        IntStream.range(count, fitted.plan().positionalIds() ? count : 2 * count).toArray();
    int[] tasks = IntStream.concat(IntStream.of(parts), IntStream.of(idChecks)).toArray();
    JavaPairRDD<Integer, Packed<Parcel>> shuffled =
        fitted
            .input()
            .blocks()
            .mapPartitions(blocks -> new Router(workspace.plan(), tasks, blocks).rounds())
            .flatMapToPair(List::iterator)
            .partitionBy(new HashPartitioner(2 * count)); // An Integer is its own hash.
    Map<Integer, Repeats> found =
        runTasks(
            shuffled.values(),
            idChecks,
            workspace,
            (task, parcels, plan) -> findRepeats(parcels, plan, maxBadRows));
    Repeats repeats = Repeats.merge(List.copyOf(found.values()));
    List<BadRow> skipped =
        Stream.concat(fitted.badRows().stream(), repeats.skipped().stream()).toList();
    if (skipped.size() > maxBadRows) {
      throw Survey.tooMany(repeats.skipped().get(0), maxBadRows);
    }
    if (!skipped.isEmpty()) {
      SkippedList.write(workspace.files(), skipped);
    }
    Map<Integer, Receipt> written =
        runTasks(
            shuffled.values(),
            parts,
            workspace,
            (task, parcels, plan) -> write(task, parcels, plan, repeats, workspace));
    discard(shuffled);
    return written;
  }

  /**
   * Frees a shuffle's scratch space, and lets dynamic allocation release the executors that hold
   * it. {@code cleanShuffleDependencies} would take the shuffles under the caller's rows too. After
   * a failure, tasks may still be at work on it, so it is left to Spark's own cleaning.
   */
  private static void discard(JavaPairRDD<?, ?> shuffled) {
    Option<ContextCleaner> cleaner = shuffled.context().cleaner();
    if (cleaner.isDefined()
        && shuffled.rdd().dependencies().head() instanceof ShuffleDependency<?, ?, ?> shuffle) {
      cleaner.get().doCleanupShuffle(shuffle.shuffleId(), false);
    }
  }

  private static Optional<Repeats> findRepeats(
      Iterator<Packed<Parcel>> parcels, Plan plan, int maxBadRows) {
    List<Parcel> all = new ArrayList<>();
    return drain(parcels, plan, all::add)
        ? Optional.of(Repeats.find(all, maxBadRows))
        : Optional.empty();
  }

  private static Optional<Receipt> write(
      int number, Iterator<Packed<Parcel>> parcels, Plan plan, Repeats repeats, Workspace workspace)
      throws IOException {
    PartBuilder builder = new PartBuilder(plan.idType(), plan.model().format().vectorBytes());
    Set<String> met = new HashSet<>();
    Consumer<Parcel> add =
        parcel -> {
          for (int row = 0; row < parcel.ids.size(); row++) {
            if (repeats.admits(parcel.ids, row, met)) {
              parcel.copyTo(builder, row);
            }
          }
        };
    if (!drain(parcels, plan, add)) {
      return Optional.empty();
    }
    Part part = builder.build(plan.model());
    List<StoredFile> files =
        part.rows() == 0
            ? List.of()
            : workspace.files().writePart(plan.shardOf(number), number, plan.model(), part).files();
    return Optional.of(
        workspace.finish("part", number, new Receipt(files, part.rows(), part.ids().size(), null)));
  }

  /** Hands over a task's parcels, and returns whether they were dealt from the surveyed input. */
  private static boolean drain(
      Iterator<Packed<Parcel>> parcels, Plan plan, Consumer<Parcel> handler) {
    long digest = 0;
    while (parcels.hasNext()) {
      Parcel parcel = parcels.next().unpack();
      digest += parcel.roundDigest();
      handler.accept(parcel);
    }
    return digest == plan.digest();
  }

  /** Runs some of the shuffle's tasks. Spark keeps the shuffle, so the input is read only once. */
  private static <R extends Serializable> Map<Integer, R> runTasks(
      JavaRDD<Packed<Parcel>> shuffled, int[] tasks, Workspace workspace, Work<R> work) {
    List<Packed<R>>[] results =
        shuffled
            .mapPartitions(
                parcels -> {
                  Plan plan = workspace.plan();
                  int task = TaskContext.getPartitionId();
                  return HeapShare.with(
                          plan.capacity().taskHeap(), () -> work.run(task, parcels, plan))
                      .map(Packed::new)
                      .stream()
                      .iterator();
                })
            .collectPartitions(tasks);
    Map<Integer, R> byTask = new TreeMap<>();
    for (int i = 0; i < tasks.length; i++) {
      InvalidInputException.check(
          !results[i].isEmpty(),
          "the input changed while it was being indexed; run the build again");
      byTask.put(tasks[i], results[i].get(0).unpack());
    }
    return byTask;
  }

  private static List<Encoded> groupByShard(Map<Integer, Receipt> parts, Plan plan) {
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
                new Encoded(
                    shard.getKey(),
                    shard.getValue().stream().mapToInt(Receipt::rows).sum(),
                    shard.getValue().stream().mapToLong(Receipt::ids).sum(),
                    shard.getValue().stream().map(Receipt::part).toList()))
        .toList();
  }
}
