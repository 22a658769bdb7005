package io.octex.server;

import io.octex.format.Manifest;
import io.octex.format.history.Version;
import io.octex.format.history.VersionSwitch;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.Calibrator;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Values;
import io.octex.lattice.cpu.CpuEngine;
import io.octex.lattice.data.Hashes;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Landmarks;
import io.octex.lattice.engine.Part;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.fit.Tuning;
import io.octex.lattice.model.Model;
import io.octex.lattice.testing.EveryColumn;
import io.octex.lattice.testing.Shards;
import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;

/** Tiny indexes, built once and without Spark for all the server's tests. */
public final class Indexes {
  public static final float[][] ROWS = Vectors.embeddings(300, 8, 1);

  static final String AWKWARD_LABEL = "é \"v2\"\\\r\nx-injected: 1";

  /** The first row has the lowest id, and ids that a double would confuse follow it. */
  static final BigInteger FIRST_SIGNED = BigInteger.valueOf(Long.MIN_VALUE);

  /** The last row has the highest id. */
  static final BigInteger FIRST_UNSIGNED =
      BigInteger.ONE.shiftLeft(64).subtract(BigInteger.valueOf(ROWS.length));

  static final ColumnBlock EVERY_COLUMN = EveryColumn.rows(ROWS.length, 5);

  private static final Path FOLDER = build();

  /** Two shards, with the label v1. An older version lacks the last ten rows. */
  public static final Path SIGNED = FOLDER.resolve("signed");

  static final Path UNSIGNED = FOLDER.resolve("unsigned");

  /** Each id has a thousand bytes. */
  static final Path LONG_IDS = FOLDER.resolve("long-ids");

  /** Row i has id i, tenant "t" + i % 3, price i / 100 as a decimal, and a text of 2,000 bytes. */
  static final Path SHOP = FOLDER.resolve("shop");

  /** Row i has id i, and the values of {@link #EVERY_COLUMN}. */
  static final Path TYPES = FOLDER.resolve("types");

  private Indexes() {}

  private static Path build() {
    try {
      Path folder = Files.createTempDirectory(Path.of("target"), "indexes").toAbsolutePath();
      publish(folder.resolve("signed"), "v1", 1, numbers(IdType.INT64, FIRST_SIGNED, 290));
      publish(folder.resolve("signed"), "v1", 2, numbers(IdType.INT64, FIRST_SIGNED, ROWS.length));
      publish(
          folder.resolve("unsigned"),
          AWKWARD_LABEL,
          1,
          numbers(IdType.UINT64, FIRST_UNSIGNED, ROWS.length));
      Ids longIds = new Ids(IdType.STRING);
      IntStream.range(0, ROWS.length).forEach(row -> longIds.add((1000 + row) + "x".repeat(996)));
      publish(folder.resolve("long-ids"), "", 1, longIds);
      Ids positions = numbers(IdType.INT64, BigInteger.ZERO, ROWS.length);
      publish(folder.resolve("shop"), "", 2, positions, shop());
      publish(folder.resolve("types"), "", 1, positions, EVERY_COLUMN);
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ColumnBlock shop() {
    List<Column> columns =
        List.of(
            new Column("tenant", ColumnType.STRING),
            new Column("price", ColumnType.decimal(5, 2)),
            new Column("text", ColumnType.STRING));
    List<Values> values = columns.stream().map(column -> new Values(column.type())).toList();
    for (int row = 0; row < ROWS.length; row++) {
      values.get(0).add("t" + row % 3);
      values.get(1).add(BigDecimal.valueOf(row, 2));
      values.get(2).add((1000 + row) + "x".repeat(1996));
    }
    return new ColumnBlock(columns, values);
  }

  private static Ids numbers(IdType type, BigInteger first, int count) {
    return Ids.of(type, LongStream.range(0, count).map(row -> first.longValue() + row).toArray());
  }

  /** Indexes as many of the first rows as there are ids. */
  private static void publish(Path index, String label, int shards, Ids ids) throws IOException {
    publish(index, label, shards, ids, ColumnBlock.NONE);
  }

  /** The columns have a value for each id. */
  private static void publish(Path index, String label, int shards, Ids ids, ColumnBlock columns)
      throws IOException {
    publish(index, label, shards, ids, columns, ROWS, Metric.L2);
  }

  /** Returns the name of the build, which follows from the number of ids. */
  static String publish(
      Path index,
      String label,
      int shards,
      Ids ids,
      ColumnBlock columns,
      float[][] vectors,
      Metric metric)
      throws IOException {
    Storage storage = new Storage(index.toString(), new Configuration());
    String build = "%016x".formatted(ids.size());
    BuildFiles files = new BuildFiles(storage, build);
    Model model =
        Shards.fit(
            vectors, metric, new Tuning(64, 8, 1, List.of(8.0), null, 1, 8, null, List.of(0)));
    List<Manifest.ShardFiles> stored = new ArrayList<>();
    List<Calibration> calibrations = new ArrayList<>();
    for (int number = 0; number < shards; number++) {
      int[] rows = rowsOf(vectors, number, shards, ids.size());
      Part part = part(model, vectors, ids, rows);
      try (Shard shard = Shards.complete(new CpuEngine(1), model, part)) {
        stored.add(
            new Manifest.ShardFiles(
                part.rows(),
                List.of(
                    files.writePart(
                        number, number, model, part, columns.select(rows).select(part.arrivals()))),
                files.writeLists(number, shard),
                files.writeNeighbors(number, shard),
                files.writeLandmarks(number, Landmarks.draw(shard))));
        calibrations.add(
            new Calibrator(shard, 1.0 / shards, Calibration.Source.ROWS, 0.99)
                .run(List.of(vectors)));
      }
    }
    Version.write(
        storage,
        new Manifest(
            Manifest.FORMAT,
            build,
            label,
            ids.size(),
            0,
            model.dimension(),
            metric,
            ids.type(),
            false,
            build,
            model.format().type(),
            model.settings(),
            0.99,
            Calibration.combine(calibrations),
            files.writeModel(model),
            stored,
            columns.columns()));
    VersionSwitch.promote(storage, build);
    return build;
  }

  /** The rows whose vectors hash to one shard. */
  private static int[] rowsOf(float[][] vectors, int shard, int shards, int count) {
    return IntStream.range(0, count)
        .filter(
            row ->
                Hashes.bucket(Hashes.fingerprint(vectors[row], 0, vectors[row].length), shards)
                    == shard)
        .toArray();
  }

  private static Part part(Model model, float[][] vectors, Ids ids, int[] rows) {
    Ids own = new Ids(ids.type());
    IntStream.of(rows).forEach(row -> own.add(ids, row));
    return Shards.part(
        model, IntStream.of(rows).mapToObj(row -> vectors[row]).toArray(float[][]::new), own);
  }
}
