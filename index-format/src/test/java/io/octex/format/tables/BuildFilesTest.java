package io.octex.format.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.format.Manifest;
import io.octex.format.PartFiles;
import io.octex.format.StoredFile;
import io.octex.format.history.Version;
import io.octex.format.history.VersionSwitch;
import io.octex.format.storage.Storage;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.cpu.CpuEngine;
import io.octex.lattice.data.Hashes;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Engine;
import io.octex.lattice.engine.Landmarks;
import io.octex.lattice.engine.Part;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.Table;
import io.octex.lattice.fit.Tuning;
import io.octex.lattice.model.Model;
import io.octex.lattice.testing.Shards;
import io.octex.lattice.testing.Vectors;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BuildFilesTest {
  private static final float[][] DISTINCT = Vectors.embeddings(400, 19, 1);
  private static final float[][] VECTORS = Vectors.concat(DISTINCT, Arrays.copyOf(DISTINCT, 30));
  private static final Model MODEL = Shards.fit(VECTORS, Metric.L2, Tuning.AUTOMATIC);

  private final Engine engine = new CpuEngine(2);
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(IdType.class)
  void aShardComesBackAsItWasWritten(IdType idType) throws IOException {
    Part part = Shards.part(MODEL, VECTORS, ids(idType));
    Shard built = Shards.complete(engine, MODEL, part);
    publish(part, built);

    Version version = Version.live(storage());
    Model model = version.files().readModel(version.manifest());
    Shard loaded = engine.newShard(model, part.rows());
    List<String> ids = new ArrayList<>();
    version
        .files()
        .readShard(
            version.manifest().shards().get(0),
            loaded,
            idType,
            block -> {
              assertThat(block.starts()).isEqualTo(part.idStarts());
              ids.addAll(texts(block.ids()));
            });

    assertThat(model).usingRecursiveComparison().isEqualTo(MODEL);
    assertThat(ids).isEqualTo(texts(part.ids()));
    assertThat(Shards.neighbors(loaded)).isEqualTo(Shards.neighbors(built));
    assertThat(search(loaded)).isEqualTo(search(built));
  }

  @Test
  void arrowsOwnReaderAcceptsEveryFile() throws IOException {
    Part part = Shards.part(MODEL, VECTORS, ids(IdType.STRING));
    for (StoredFile file : publish(part, Shards.complete(engine, MODEL, part)).files()) {
      try (BufferAllocator allocator = new RootAllocator();
          ArrowFileReader reader =
              new ArrowFileReader(Files.newByteChannel(folder.resolve(file.path())), allocator)) {
        assertThat(reader.loadNextBatch()).isTrue();
        assertThat(reader.getVectorSchemaRoot().getRowCount()).isPositive();
        assertThat(reader.getVectorSchemaRoot().getSchema().getCustomMetadata())
            .containsEntry("octex.build", "0a");
        ValueVectorUtility.validate(reader.getVectorSchemaRoot());
      }
    }
  }

  @Test
  void aStageReadsOnlyTheFilesThatItNeeds() throws IOException {
    Part part = Shards.part(MODEL, VECTORS, ids(IdType.INT64));
    List<PartFiles> parts =
        publish(part, Shards.complete(engine, MODEL, part)).shards().get(0).parts();
    Files.delete(folder.resolve(parts.get(0).vectors().path()));
    Files.delete(folder.resolve(parts.get(0).ids().path()));
    Shard shard = engine.newShard(MODEL, part.rows());

    new BuildFiles(storage(), "0a").readTables(parts, Table.ofSketches(MODEL), shard);

    ByteBuffer sketches = ByteBuffer.allocate(part.sketches().remaining());
    shard.get(Table.SKETCHES, 0, sketches);
    assertThat(sketches).isEqualTo(part.sketches());
  }

  @Test
  void aColumnIsFoundByNameAmongOthers() throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (ArrowOutput arrow =
        new ArrowOutput(
            file,
            "0a",
            Fields.list("later", Fields.INT32),
            Fields.plain("length", Fields.FLOAT32))) {
      arrow.array(1).offsets(new int[] {0, 1}, 0, 1);
      arrow.array(1).buffer(Integer.BYTES).putInt(7);
      arrow.array(1).buffer(Float.BYTES).putFloat(2.5f);
      arrow.endBatch(1);
      arrow.finish();
    }
    List<Float> lengths = new ArrayList<>();

    ArrowInput.forEachBatch(
        new ByteArrayInputStream(file.toByteArray()),
        batch -> lengths.add(PartColumns.readTable(batch, Table.LENGTHS).getFloat()));

    assertThat(lengths).containsExactly(2.5f);
  }

  @Test
  void aPathCannotLeaveTheIndex() {
    for (String path :
        List.of("../a/b.arrow", "/etc/b.arrow", "builds/../../b.arrow", "s3a://a/b.arrow")) {
      assertThatThrownBy(() -> new StoredFile(path, 1, "0"))
          .hasMessageContaining("not a path inside");
    }
  }

  private Manifest publish(Part part, Shard shard) throws IOException {
    BuildFiles files = new BuildFiles(storage(), "0a");
    int[] landmarks = new Random(1).ints(Landmarks.GROUP, 0, shard.rows()).toArray();
    shard.putLandmarks(landmarks);
    Manifest.ShardFiles stored =
        new Manifest.ShardFiles(
            part.rows(),
            List.of(files.writePart(0, 0, MODEL, part, ColumnBlock.NONE)),
            files.writeLists(0, shard),
            files.writeNeighbors(0, shard),
            files.writeLandmarks(0, landmarks));
    Manifest manifest =
        new Manifest(
            Manifest.FORMAT,
            "0a",
            "",
            VECTORS.length,
            0,
            MODEL.dimension(),
            Metric.L2,
            part.ids().type(),
            false,
            "00",
            MODEL.format().type(),
            MODEL.settings(),
            0.99,
            new Calibration(Calibration.Source.ROWS, 0, List.of()),
            files.writeModel(MODEL),
            List.of(stored),
            List.of());
    Version.write(storage(), manifest);
    VersionSwitch.promote(storage(), "0a");
    return manifest;
  }

  private Storage storage() throws IOException {
    return new Storage(folder.toString(), new Configuration());
  }

  private static long[] search(Shard shard) {
    try (Batch batch = shard.newBatch(DISTINCT.length)) {
      batch.load(List.of(DISTINCT), Batch.OwnRow.HIDDEN);
      long[] fromLists = Shards.toArray(batch.search(new Effort(16, 4, 1, 16, 16), 10));
      Effort byLandmarks = new Effort(1, 0, 4, 1, 0, 0, 16, 16, 0, false);
      return LongStream.concat(
              LongStream.of(fromLists),
              LongStream.of(Shards.toArray(batch.search(byLandmarks, 10))))
          .toArray();
    }
  }

  private static Ids ids(IdType type) {
    Ids ids = new Ids(type);
    for (int row = 0; row < VECTORS.length; row++) {
      if (type == IdType.STRING) {
        ids.add(row == 0 ? "" : "naïve\n" + row);
      } else {
        ids.add(Hashes.mix(row));
      }
    }
    return ids;
  }

  private static List<String> texts(Ids ids) {
    return IntStream.range(0, ids.size()).mapToObj(ids::text).toList();
  }
}
