package io.octex.builder.shuffle;

import io.octex.builder.input.InputBlock;
import io.octex.builder.plan.InputSummary;
import io.octex.builder.plan.Plan;
import io.octex.files.RowBlock;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.data.Ids;
import io.octex.lattice.model.VectorFormat;
import io.octex.lattice.simd.Arithmetic;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.NoSuchElementException;
import scala.Tuple2;

/**
 * The sending side of the shuffle, for one partition of the input. It encodes each row, and sends
 * it to the task of its vector's part. Each id also goes to a task that looks for duplicates,
 * chosen by the id's hash. After the last row, every task is sent the digest of all this
 * partition's rows.
 */
final class RowRouter implements Iterator<Tuple2<Integer, byte[]>> {
  private final Plan plan;
  private final VectorFormat format;
  private final BitSet receivers;
  private final String[] files;
  private final Iterator<InputBlock> blocks;
  private final RecordPacker records;
  private final float[] prepared;
  private ByteBuffer scratch = ByteBuffer.allocate(0);
  private long digest;
  private boolean ended;

  /**
   * Makes a router that reads the blocks as its records are taken.
   *
   * @param receivers the tasks that will run; nothing is sent to the others
   * @param files the names of all the input's files, sorted
   */
  RowRouter(Plan plan, BitSet receivers, String[] files, Iterator<InputBlock> blocks) {
    this.plan = plan;
    this.receivers = receivers;
    this.files = files;
    this.blocks = blocks;
    format = plan.model().format();
    records = new RecordPacker(receivers.length());
    prepared = new float[format.dimension()];
  }

  @Override
  public boolean hasNext() {
    while (records.finished().isEmpty() && !ended) {
      if (blocks.hasNext()) {
        route(blocks.next());
      } else {
        byte[] message = Message.ofDigest(digest);
        for (int task : receivers.stream().toArray()) {
          records.add(task, message);
          records.finish(task);
        }
        ended = true;
      }
    }
    return !records.finished().isEmpty();
  }

  @Override
  public Tuple2<Integer, byte[]> next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return records.finished().remove();
  }

  private void route(InputBlock block) {
    int file = Arrays.binarySearch(files, block.file());
    for (int row = 0; row < block.rows().rows(); row++) {
      route(block.rows(), row, file);
    }
  }

  private void route(RowBlock block, int row, int file) {
    float[] values = block.values();
    Ids ids = block.ids();
    int dimension = prepared.length;
    if (format.metric().fault(values, row * dimension, dimension).isPresent()) {
      return; // The first scan has listed it as a bad row.
    }
    long idHash = ids.hash(row);
    long columnsHash = block.columns().hash(row);
    digest +=
        InputSummary.digest(
            idHash,
            Arithmetic.FASTEST.fingerprint(values, row * dimension, dimension),
            columnsHash);
    format.prepare(values, row * dimension, prepared);
    long fingerprint = format.fingerprint(prepared);
    int part = plan.partOf(fingerprint);
    if (receivers.get(part)) {
      byte[] message =
          plan.columns().isEmpty()
              ? Message.ofRow(fingerprint, format.vectorBytes(), ids, row)
              : Message.ofRow(
                  fingerprint, format.vectorBytes(), encode(block.columns(), row), ids, row);
      format.type().encode(prepared, message, Message.PAYLOAD);
      records.add(part, message);
    }
    int idCheck = plan.parts() + plan.partOf(idHash);
    if (receivers.get(idCheck)) {
      records.add(idCheck, Message.ofId(fingerprint + columnsHash, file, ids, row));
    }
  }

  private ByteBuffer encode(ColumnBlock columns, int row) {
    int limit = ColumnBytes.limit(columns, row);
    if (scratch.capacity() < limit) {
      scratch = ByteBuffer.allocate(limit);
    }
    ColumnBytes.write(columns, row, scratch.clear());
    return scratch.flip();
  }
}
