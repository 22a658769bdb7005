package io.octex.server;

import io.octex.format.deletes.Deletes;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.Metric;
import io.octex.runtime.IndexUpdater;
import io.octex.runtime.Upsert;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/**
 * An index of points on a small grid, so that most distances tie. Row i has the columns {@code row}
 * and {@code tenant}, and an integer id whose order depends on whether it is signed.
 */
record Grid(Path folder, IdType type, Metric metric) {
  /** Row i holds the bits of i + 1. */
  static final float[][] ROWS = new float[255][8];

  static {
    for (int row = 0; row < ROWS.length; row++) {
      for (int bit = 0; bit < Byte.SIZE; bit++) {
        ROWS[row][bit] = ((row + 1) >> bit) & 1;
      }
    }
  }

  Grid(Path folder) {
    this(folder, IdType.INT64, Metric.L2);
  }

  String id(int row) {
    return ids(row).text(0);
  }

  /** The ids of some rows, as an array for {@link Client#search}. */
  String quoted(int... rows) {
    return IntStream.of(rows).mapToObj(row -> "'" + id(row) + "'").toList().toString();
  }

  /** Makes a build of the first rows live, and returns its name. */
  String publish(int rows, int shards) throws IOException {
    int[] all = IntStream.range(0, rows).toArray();
    ColumnBlock columns =
        new ColumnBlock(
            List.of(new Column("row", ColumnType.INT32), new Column("tenant", ColumnType.STRING)),
            List.of(
                Values.of(ColumnType.INT32, IntStream.of(all).boxed().toList()),
                Values.of(ColumnType.STRING, tenants(all))));
    return Indexes.publish(folder, "grid", shards, ids(all), columns, ROWS, metric);
  }

  /** Gives the ids of some rows the vectors of others. */
  void upsert(int[] rows, int[] like) throws IOException {
    float[][] vectors = IntStream.of(like).mapToObj(row -> ROWS[row]).toArray(float[][]::new);
    new IndexUpdater(folder.toString())
        .upsert(
            Upsert.of(IntStream.of(rows).mapToObj(this::id).toList(), vectors)
                .withColumn("row", IntStream.of(rows).boxed().toList())
                .withColumn("tenant", tenants(rows))
                .withLabel("grid"));
  }

  Deletes.Delete delete(int... rows) throws IOException {
    return new Deletes(storage()).add(ids(rows), Version.live(storage()).manifest());
  }

  Storage storage() throws IOException {
    return new Storage(folder.toString(), new Configuration());
  }

  private Ids ids(int... rows) {
    if (type != IdType.STRING) {
      return Ids.of(
          type, IntStream.of(rows).mapToLong(row -> Long.MAX_VALUE - 201 + row).toArray());
    }
    Ids ids = new Ids(type);
    IntStream.of(rows).forEach(row -> ids.add("é" + row));
    return ids;
  }

  private static List<String> tenants(int[] rows) {
    return IntStream.of(rows).mapToObj(row -> "t" + row % 3).toList();
  }
}
