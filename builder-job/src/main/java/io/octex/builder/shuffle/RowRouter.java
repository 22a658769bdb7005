package io.octex.builder.shuffle;

import io.octex.builder.input.InputBlock;
import io.octex.builder.plan.InputSummary;
import io.octex.builder.plan.Plan;
import io.octex.builder.spark.HeapLimiter;
import io.octex.builder.spark.Serialized;
import io.octex.files.RowBlock;
import io.octex.lattice.data.Hashes;
import io.octex.lattice.model.VectorFormat;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import scala.Tuple2;

/**
 * Encodes one partition's rows and deals them, in rounds, into a {@link RowBatch} for each task of
 * the shuffle. The first tasks write a part each, and get rows by their vectors. As many again look
 * for repeated ids, and get rows by their ids.
 *
 * <p>Every task gets a batch from every round, with that round's digest. So each can tell on its
 * own, before it writes, that its rows come from the very input that the build is named after.
 */
public final class RowRouter {
  /** How much of the input a task holds before it sends its batches, which takes a few copies. */
  private static final long ROUND_BYTES = Math.min(32 << 20, HeapLimiter.perCore() / 8);

  private final Plan plan;
  private final int[] tasks;
  private final Iterator<InputBlock> blocks;
  private long roundDigest;

  /** Makes a router that sends to {@code tasks} only. */
  public RowRouter(Plan plan, int[] tasks, Iterator<InputBlock> blocks) {
    this.plan = plan;
    this.tasks = tasks;
    this.blocks = blocks;
  }

  /** Each round's batches with their tasks. The input is read as they are taken. */
  public Iterator<List<Tuple2<Integer, Serialized<RowBatch>>>> rounds() {
    return Stream.generate(this::nextRound).takeWhile(round -> !round.isEmpty()).iterator();
  }

  private List<Tuple2<Integer, Serialized<RowBatch>>> nextRound() {
    if (!blocks.hasNext()) {
      return List.of();
    }
    int vectorBytes = plan.model().format().vectorBytes();
    long rowBytes =
        vectorBytes
            + 8L * Long.BYTES
            + plan.capacity().rows().idBytes() / plan.capacity().rows().count();
    InputBlock first = blocks.next();
    RowBatch[] batches = new RowBatch[2 * plan.parts()];
    for (int task : tasks) {
      batches[task] =
          new RowBatch(first.file(), plan.idType(), task < plan.parts() ? vectorBytes : 0);
    }
    roundDigest = 0;
    long rows = deal(first.rows(), batches);
    while (rows * rowBytes < ROUND_BYTES && blocks.hasNext()) {
      rows += deal(blocks.next().rows(), batches);
    }
    return Arrays.stream(tasks)
        .mapToObj(task -> new Tuple2<>(task, batches[task].seal(roundDigest)))
        .toList();
  }

  private int deal(RowBlock block, RowBatch[] batches) {
    VectorFormat format = plan.model().format();
    int dimension = format.dimension();
    float[] prepared = new float[dimension];
    byte[] stored = new byte[format.vectorBytes()];
    for (int row = 0; row < block.rows(); row++) {
      if (format.metric().fault(block.values(), row * dimension, dimension).isPresent()) {
        continue; // The summary has listed it.
      }
      long idHash = block.ids().hash(row);
      roundDigest +=
          InputSummary.digest(
              idHash, Hashes.fingerprint(block.values(), row * dimension, dimension));
      format.prepare(block.values(), row * dimension, prepared);
      long fingerprint = format.fingerprint(prepared);
      RowBatch part = batches[plan.partOf(fingerprint)];
      if (part != null) {
        format.type().encode(prepared, stored, 0);
        part.add(block.ids(), row, fingerprint, stored);
      }
      RowBatch idCheck = batches[plan.parts() + plan.partOf(idHash)];
      if (idCheck != null) {
        idCheck.add(block.ids(), row, fingerprint, stored);
      }
    }
    return block.rows();
  }
}
