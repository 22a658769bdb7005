package io.octex.builder.shuffle;

import io.octex.builder.input.Input;
import io.octex.builder.input.InputBlock;
import io.octex.builder.plan.Plan;
import io.octex.builder.spark.DynamicAllocation;
import io.octex.builder.spark.HeapLimiter;
import io.octex.builder.spark.Serialized;
import io.octex.builder.spark.SparkInternals;
import io.octex.lattice.column.ColumnSource;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.engine.Part;
import java.io.IOException;
import java.io.Serializable;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import scala.reflect.ClassTag;

/**
 * One shuffle of an input's rows, for two kinds of task. The first {@code parts} tasks each gather
 * a part, and as many again look for duplicate ids. Spark keeps the shuffle between the two, so the
 * input is read once.
 *
 * <p>A task adds up the digests that all senders sent it. A sender's output is read whole and from
 * one attempt, so if the sum is the plan's digest, the task's rows come from the very input that
 * the build is named after. That also holds when Spark recomputes a lost sender from an input that
 * has changed since.
 *
 * <p>Beyond the rows, there is a digest for each sender and task, and Spark's own bookkeeping is
 * also for each such pair. So the number of senders follows from the cluster's cores, and does not
 * grow with the input.
 */
public final class RowShuffle {
  /** Enough senders for each core that the last ones leave few cores idle. */
  private static final int SENDERS_PER_CORE = 8;

  /** Under dynamic allocation, most of a cluster's cores may not be there yet. */
  private static final int MIN_DYNAMIC_SENDERS = 1024;

  /** What a task does with the part that it has gathered, which may have no rows. */
  public interface PartWork<R> extends Serializable {
    R run(int number, Part part, ColumnSource columns, Plan plan) throws IOException;
  }

  /** What a task makes of its records; nothing if they are not of the planned input. */
  private interface Receiver<R> extends Serializable {
    Optional<R> run(int task, Iterator<byte[]> records, Plan plan) throws IOException;
  }

  private final Broadcast<Serialized<Plan>> plan;
  private final Broadcast<String[]> files;
  private final int[] parts;
  private final int[] idChecks;
  private final JavaPairRDD<Integer, byte[]> shuffled;

  /**
   * Prepares a shuffle that carries the rows of these parts only, and all ids unless they are
   * positions.
   */
  public RowShuffle(Input input, Broadcast<Serialized<Plan>> plan, int[] parts) {
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(input.blocks().context());
    int count = plan.value().get().parts();
    this.plan = plan;
    this.parts = parts;
    files = spark.broadcast(input.files().stream().sorted().toArray(String[]::new));
    idChecks = IntStream.range(count, input.positional() ? count : 2 * count).toArray();
    BitSet receivers = new BitSet();
    IntStream.concat(IntStream.of(parts), IntStream.of(idChecks)).forEach(receivers::set);
    int senders =
        Math.max(
            SENDERS_PER_CORE * spark.defaultParallelism(),
            DynamicAllocation.isOn(spark.getConf()) ? MIN_DYNAMIC_SENDERS : 1);
    shuffled =
        route(input.blocks().coalesce(senders), plan, receivers, files)
            .partitionBy(
                new HashPartitioner(count + idChecks.length)); // An Integer is its own hash.
  }

  /**
   * Looks for duplicate ids. Each task stops once it has found more than {@code limit} bad rows.
   */
  public DuplicateIds findDuplicates(int limit) {
    Broadcast<String[]> names = files;
    Receiver<DuplicateIds> find =
        (task, records, planned) -> {
          ReceivedIds ids = new ReceivedIds(planned.idType(), names.value());
          return receive(records, planned, ids::add)
              ? Optional.of(DuplicateIds.find(ids, limit, !planned.columns().isEmpty()))
              : Optional.empty();
        };
    return DuplicateIds.merge(List.copyOf(run(idChecks, find).values()));
  }

  /**
   * Gathers each part, without the rows that duplicate ids rule out, and returns the work's results
   * by part.
   */
  public <R extends Serializable> Map<Integer, R> forEachPart(
      DuplicateIds duplicates, PartWork<R> work) {
    return run(
        parts,
        (task, records, planned) -> {
          try (PartGatherer part = new PartGatherer(planned, duplicates)) {
            return receive(records, planned, part::add)
                ? Optional.of(work.run(task, part.finish(), part.values(), planned))
                : Optional.empty();
          }
        });
  }

  /**
   * Frees the shuffle's scratch space. After a failure tasks may still be reading it, so then leave
   * it to Spark's cleaner.
   */
  public void free() {
    SparkInternals.freeShuffle(shuffled);
  }

  private static JavaPairRDD<Integer, byte[]> route(
      JavaRDD<InputBlock> blocks,
      Broadcast<Serialized<Plan>> plan,
      BitSet receivers,
      Broadcast<String[]> files) {
    JavaPairRDD<Integer, byte[]> sent =
        blocks.mapPartitionsToPair(
            own -> new RowRouter(plan.value().get(), receivers, files.value(), own));
    // Told these types, Spark uses Kryo whatever the cluster's serializer, and sorts the records
    // without holding them as objects.
    return JavaPairRDD.fromRDD(sent.rdd(), ClassTag.apply(int.class), ClassTag.apply(byte[].class));
  }

  /** Hands over a task's rows, and returns whether they come from the planned input. */
  private static boolean receive(Iterator<byte[]> records, Plan plan, Consumer<byte[]> rows) {
    long[] digest = {0};
    Consumer<byte[]> take =
        message -> {
          if (Message.isDigest(message)) {
            digest[0] += Message.digest(message);
          } else {
            rows.accept(message);
          }
        };
    records.forEachRemaining(record -> RecordPacker.unpack(record, take));
    return digest[0] == plan.digest();
  }

  private <R extends Serializable> Map<Integer, R> run(int[] tasks, Receiver<R> receiver) {
    Broadcast<Serialized<Plan>> shared = plan;
    List<Serialized<R>>[] results =
        shuffled
            .values()
            .mapPartitions(
                records -> {
                  Plan planned = shared.value().get();
                  return HeapLimiter.with(
                          planned.capacity().taskHeap(),
                          () -> receiver.run(TaskContext.getPartitionId(), records, planned))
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
}
