package io.octex.format.tables;

import io.octex.lattice.engine.Shard;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** {@code landmarks.arrow}: the rows that are a shard's landmarks, group by group. */
final class LandmarksFile {
  private LandmarksFile() {}

  static void write(OutputStream out, String build, int[] rows) throws IOException {
    try (ArrowOutput arrow = new ArrowOutput(out, build, Fields.plain("row", Fields.INT32))) {
      if (rows.length > 0) {
        arrow.array(rows.length).buffer(rows.length * Integer.BYTES).asIntBuffer().put(rows);
        arrow.endBatch(rows.length);
      }
      arrow.finish();
    }
  }

  /** Gives the shard its landmarks, which are one batch if it has any. */
  static void read(InputStream in, Shard shard) throws IOException {
    ArrowInput.forEachBatch(
        in,
        batch -> {
          int[] rows = new int[batch.rows()];
          batch.column("row").buffer().asIntBuffer().get(rows);
          shard.putLandmarks(rows);
        });
  }
}
