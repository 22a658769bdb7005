package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.format.Manifest;
import io.octex.format.history.Version;
import io.octex.format.history.VersionSwitch;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.Costs;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.cpu.CpuEngine;
import io.octex.lattice.data.Hashes;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Landmarks;
import io.octex.lattice.engine.Part;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.fit.Tuning;
import io.octex.lattice.model.Model;
import io.octex.lattice.testing.Shards;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/**
 * Stores builds without Spark. A row's id is its position plus an offset.
 *
 * @param source what the builds claim to be calibrated with. Real queries give searches without
 *     audits a fixed walk, which suits {@link Vectors#embeddings}
 */
public record Indexes(Path folder, Calibration.Source source) {
  public Indexes(Path folder) {
    this(folder, Calibration.Source.QUERIES);
  }

  String location() {
    return folder.toString();
  }

  public Storage storage() throws IOException {
    return new Storage(location(), new Configuration());
  }

  public Manifest store(String build, float[][] vectors, long firstId, int shards)
      throws IOException {
    return store(build, "model-" + build, vectors, firstId, shards);
  }

  Manifest store(String build, String label, float[][] vectors, long firstId, int shards)
      throws IOException {
    return store(build, label, vectors, firstId, shards, ColumnBlock.NONE);
  }

  /** The columns have a value for each vector. */
  Manifest store(
      String build, String label, float[][] vectors, long firstId, int shards, ColumnBlock columns)
      throws IOException {
    Model model = Shards.fit(vectors, Metric.L2, Tuning.AUTOMATIC);
    return store(build, label, model, vectors, firstId, shards, columns);
  }

  Manifest store(
      String build,
      String label,
      Model model,
      float[][] vectors,
      long firstId,
      int shards,
      ColumnBlock columns)
      throws IOException {
    BuildFiles files = new BuildFiles(storage(), build);
    List<Manifest.ShardFiles> stored = new ArrayList<>();

    for (int number = 0; number < shards; number++) {
      int wanted = number;
      int[] rows =
          IntStream.range(0, vectors.length)
              .filter(
                  row ->
                      Hashes.bucket(
                              Hashes.fingerprint(vectors[row], 0, vectors[row].length), shards)
                          == wanted)
              .toArray();
      Part part =
          Shards.part(
              model,
              Arrays.stream(rows).mapToObj(row -> vectors[row]).toArray(float[][]::new),
              Ids.of(IdType.INT64, Arrays.stream(rows).mapToLong(row -> firstId + row).toArray()));
      try (Shard shard = Shards.complete(new CpuEngine(2), model, part)) {
        stored.add(
            new Manifest.ShardFiles(
                part.rows(),
                List.of(
                    files.writePart(
                        number, number, model, part, columns.select(rows).select(part.arrivals()))),
                files.writeLists(number, shard),
                files.writeNeighbors(number, shard),
                files.writeLandmarks(number, Landmarks.draw(shard))));
      }
    }
    return Version.write(
            storage(),
            new Manifest(
                Manifest.FORMAT,
                build,
                label,
                vectors.length,
                0,
                model.dimension(),
                model.format().metric(),
                IdType.INT64,
                false,
                build,
                model.format().type(),
                model.settings(),
                0.99,
                calibration(model, shards),
                files.writeModel(model),
                stored,
                columns.columns()))
        .manifest();
  }

  /** Its costs are understated, or most tests would scan their few rows and never walk. */
  private Calibration calibration(Model model, int shards) {
    Costs costs = new Costs(model.settings(), model.format().vectorBytes(), 0, 0, 1);
    List<Calibration.Point> points = new ArrayList<>();
    for (int k : new int[] {10, 30, 100, 300, 1000}) {
      Effort effort = new Effort(0, 16, 8, 300, k, 0.1f, 54 + 3 * k / 2, k + k / 2, 0.1f, false);
      points.add(
          new Calibration.Point(k, 0.99, 0.99, shards * costs.walk(effort, 1, k, k) / 8, effort));
    }
    return new Calibration(source, 1000, points);
  }

  public void promote(String build) throws IOException {
    assertThat(VersionSwitch.promote(storage(), build)).isTrue();
  }

  /** Every hit of an answer, as its id and its distance. */
  static List<String> hits(Answer answer) {
    Hits hits = answer.hits();
    return IntStream.range(0, hits.queries())
        .boxed()
        .flatMap(
            query ->
                IntStream.range(0, hits.count(query))
                    .mapToObj(
                        rank -> hits.idText(query, rank) + " at " + hits.distance(query, rank)))
        .toList();
  }
}
