package io.octex.format.tables;

import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.Table;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** The files of a shard's graph. */
final class GraphFiles {
  private GraphFiles() {}

  /** {@code neighbors.arrow}: each row's neighbor row, in the order of the shard's parts. */
  static void writeNeighbors(OutputStream out, String build, Shard shard, int batchBytes)
      throws IOException {
    int rowLength = shard.model().settings().rowLength();
    int rowBytes = Table.NEIGHBORS.rowBytes(shard.model());
    int batchRows = batchBytes / rowBytes;
    try (ArrowOutput arrow =
        new ArrowOutput(out, build, Fields.fixedList("neighbors", Fields.INT32, rowLength))) {
      for (int first = 0; first < shard.rows(); first += batchRows) {
        int rows = Math.min(batchRows, shard.rows() - first);
        shard.get(
            Table.NEIGHBORS,
            first,
            arrow.array(rows).array(rows * rowLength).buffer(rows * rowBytes));
        arrow.endBatch(rows);
      }
      arrow.finish();
    }
  }

  /** Gives the shard its neighbor rows. */
  static void readNeighbors(InputStream in, Shard shard) throws IOException {
    int[] row = {0};
    ArrowInput.forEachBatch(
        in,
        batch -> {
          shard.put(Table.NEIGHBORS, row[0], batch.column("neighbors").array().buffer());
          row[0] += batch.rows();
        });
  }

  /** {@code landmarks.arrow}: the rows that are a shard's landmarks, group by group. */
  static void writeLandmarks(OutputStream out, String build, int[] rows) throws IOException {
    try (ArrowOutput arrow = new ArrowOutput(out, build, Fields.plain("row", Fields.INT32))) {
      if (rows.length > 0) {
        arrow.array(rows.length).buffer(rows.length * Integer.BYTES).asIntBuffer().put(rows);
        arrow.endBatch(rows.length);
      }
      arrow.finish();
    }
  }

  /** Gives the shard its landmarks, which are one batch if it has any. */
  static void readLandmarks(InputStream in, Shard shard) throws IOException {
    ArrowInput.forEachBatch(
        in,
        batch -> {
          int[] rows = new int[batch.rows()];
          batch.column("row").buffer().asIntBuffer().get(rows);
          shard.putLandmarks(rows);
        });
  }
}
