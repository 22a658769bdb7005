package io.octex.format.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;

/** Users' ids as one Arrow array. */
final class IdColumn {
  private IdColumn() {}

  static void write(ArrowOutput arrow, Ids ids, int first, int end) {
    arrow.array(end - first);
    if (ids.type() != IdType.STRING) {
      ByteBuffer numbers = arrow.buffer((end - first) * Long.BYTES);
      for (int i = first; i < end; i++) {
        numbers.putLong(ids.number(i));
      }
      return;
    }
    byte[][] texts = new byte[end - first][];
    int[] starts = new int[texts.length + 1];
    for (int i = 0; i < texts.length; i++) {
      texts[i] = ids.text(first + i).getBytes(UTF_8);
      starts[i + 1] = Math.addExact(starts[i], texts[i].length);
    }
    arrow.offsets(starts, 0, texts.length);
    Arrays.stream(texts).forEach(arrow.buffer(starts[texts.length])::put);
  }

  /** Reads the array that the batch is at. */
  static Ids read(ArrowInput batch, IdType type) {
    Ids ids = new Ids(type);
    if (type != IdType.STRING) {
      for (LongBuffer numbers = batch.buffer().asLongBuffer(); numbers.hasRemaining(); ) {
        ids.add(numbers.get());
      }
      return ids;
    }
    int[] starts = batch.offsets();
    ByteBuffer texts = batch.buffer();
    for (int i = 0; i + 1 < starts.length; i++) {
      ids.add(UTF_8.decode(texts.slice(starts[i], starts[i + 1] - starts[i])).toString());
    }
    return ids;
  }
}
