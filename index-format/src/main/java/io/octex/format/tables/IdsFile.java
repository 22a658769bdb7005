package io.octex.format.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;

/** A file with one column of ids, as a delete has. */
public final class IdsFile {
  private static final String COLUMN = "id";
  private static final int BATCH_IDS = 1 << 13;

  private IdsFile() {}

  public static void write(OutputStream out, String build, Ids ids) throws IOException {
    try (ArrowOutput arrow =
        new ArrowOutput(out, build, Fields.plain(COLUMN, Fields.of(ids.type())))) {
      for (int first = 0; first < ids.size(); first += BATCH_IDS) {
        int end = Math.min(ids.size(), first + BATCH_IDS);
        writeArray(arrow, ids, first, end);
        arrow.endBatch(end - first);
      }
      arrow.finish();
    }
  }

  public static Ids read(InputStream in, IdType type) throws IOException {
    Ids ids = new Ids(type);
    ArrowInput.forEachBatch(in, batch -> ids.addAll(readArray(batch.column(COLUMN), type)));
    return ids;
  }

  /** Users' ids as one Arrow array. */
  static void writeArray(ArrowOutput arrow, Ids ids, int first, int end) {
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
  static Ids readArray(ArrowInput batch, IdType type) {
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
