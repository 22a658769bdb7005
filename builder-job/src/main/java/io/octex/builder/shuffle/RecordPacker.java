package io.octex.builder.shuffle;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Packs the messages for each task into records of the shuffle, each message after its length.
 * Spark's cost for a record is more than that of encoding a short row. Records have a fixed size,
 * so that their number is linear in the input, and a small one, since a sender has an unfinished
 * record for every task. A larger message is a record by itself.
 */
final class RecordPacker {
  private static final int RECORD_BYTES = 2 << 10;

  private final @Nullable ByteBuffer[] unfinished;
  private final Queue<Tuple2<Integer, byte[]>> finished = new ArrayDeque<>();

  RecordPacker(int tasks) {
    unfinished = new ByteBuffer[tasks];
  }

  static void unpack(byte[] record, Consumer<byte[]> messages) {
    for (ByteBuffer rest = ByteBuffer.wrap(record); rest.hasRemaining(); ) {
      byte[] message = new byte[rest.getInt()];
      rest.get(message);
      messages.accept(message);
    }
  }

  void add(int task, byte[] message) {
    int bytes = Integer.BYTES + message.length;
    if (bytes > RECORD_BYTES) {
      finish(task);
      finished.add(
          new Tuple2<>(
              task, ByteBuffer.allocate(bytes).putInt(message.length).put(message).array()));
      return;
    }
    ByteBuffer record = unfinished[task];
    if (record == null) {
      record = ByteBuffer.allocate(RECORD_BYTES);
      unfinished[task] = record;
    } else if (record.remaining() < bytes) {
      finish(task);
    }
    record.putInt(message.length).put(message);
  }

  /** Ends a task's record, full or not. */
  void finish(int task) {
    ByteBuffer record = unfinished[task];
    if (record != null && record.position() > 0) {
      byte[] bytes = new byte[record.position()];
      record.get(0, bytes);
      finished.add(new Tuple2<>(task, bytes));
      record.clear();
    }
  }

  /** The finished records with their tasks, for the caller to take. */
  Queue<Tuple2<Integer, byte[]>> finished() {
    return finished;
  }
}
