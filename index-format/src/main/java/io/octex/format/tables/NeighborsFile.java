package io.octex.format.tables;

import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.Table;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** {@code neighbors.arrow}: each row's neighbor row, in the order of the shard's parts. */
final class NeighborsFile {
  private NeighborsFile() {}

  static void write(OutputStream out, String build, Shard shard, int batchBytes)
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
  static void read(InputStream in, Shard shard) throws IOException {
    int[] row = {0};
    ArrowInput.forEachBatch(
        in,
        batch -> {
          shard.put(Table.NEIGHBORS, row[0], batch.column("neighbors").array().buffer());
          row[0] += batch.rows();
        });
  }
}
