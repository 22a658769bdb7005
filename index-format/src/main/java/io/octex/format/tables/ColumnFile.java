package io.octex.format.tables;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.Values;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Consumer;

/** One column of one part: a value for each id, in the order of the part's ids. */
final class ColumnFile {
  private ColumnFile() {}

  /** The file's bytes do not depend on how the values are cut into blocks. */
  static void write(
      OutputStream out, String build, Column column, Iterable<Values> blocks, int batchBytes)
      throws IOException {
    try (ArrowOutput arrow = new ArrowOutput(out, build, ArrowValues.field(column))) {
      Values batch = new Values(column.type());
      for (Values block : blocks) {
        for (int i = 0; i < block.size(); i++) {
          if (batch.bytes() >= batchBytes) {
            arrow.writeBatch(batch);
            batch = new Values(column.type());
          }
          batch.add(block, i);
        }
      }
      arrow.writeBatch(batch);
      arrow.finish();
    }
  }

  static void read(InputStream in, Column column, Consumer<Values> blocks) throws IOException {
    ArrowInput.forEachBatch(in, batch -> blocks.accept(batch.values(column)));
  }
}
