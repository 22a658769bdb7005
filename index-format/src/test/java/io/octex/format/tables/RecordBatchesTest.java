package io.octex.format.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.format.Manifest;
import io.octex.format.PartFiles;
import io.octex.format.StoredFile;
import io.octex.format.storage.Storage;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.cpu.CpuEngine;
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
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A shard of several parts, whose files each have several record batches. */
class RecordBatchesTest {
  private static final int BATCH_BYTES = 1100;
  private static final float[][] DISTINCT = Vectors.embeddings(900, 19, 1);
  private static final float[][] VECTORS = Vectors.concat(DISTINCT, Arrays.copyOf(DISTINCT, 70));

  /** Every cell gets a list, so that a grid has many. */
  private static final Tuning MANY_LISTS =
      new Tuning(null, null, 2, null, null, 1, null, null, null);

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"L2, INT64, 1", "IP, STRING, 4"})
  void comesBackAsItWasWritten(Metric metric, IdType idType, int streams) throws IOException {
    Engine engine = new CpuEngine(2);
    Model model = Shards.fit(VECTORS, metric, MANY_LISTS);
    Part whole = Shards.part(model, VECTORS, ids(idType));
    Shard built = Shards.complete(engine, model, whole);
    Configuration hadoop = new Configuration();
    hadoop.setInt(Storage.STREAMS_SETTING, streams);
    BuildFiles files = new BuildFiles(new Storage(folder.toString(), hadoop), "0a");
    BuildFiles writer = new BuildFiles(files.storage(), files.build(), BATCH_BYTES);
    Manifest.ShardFiles stored =
        new Manifest.ShardFiles(
            whole.rows(),
            List.of(
                writer.writePart(0, 0, model, slice(whole, model, 0, 333), ColumnBlock.NONE),
                writer.writePart(
                    0, 1, model, slice(whole, model, 333, whole.rows()), ColumnBlock.NONE)),
            writer.writeLists(0, built),
            writer.writeNeighbors(0, built),
            writer.writeLandmarks(0, Landmarks.draw(built)));
    for (PartFiles part : stored.parts()) {
      assertThat(part.files()).allSatisfy(file -> assertThat(batches(file)).isGreaterThan(2));
    }
    assertThat(batches(stored.neighbors())).isGreaterThan(2);
    assertThat(batches(stored.lists())).isGreaterThan(2 * model.copies().grids());

    Shard loaded = engine.newShard(model, whole.rows());
    List<List<String>> ids = new ArrayList<>();
    files.readShard(
        stored,
        loaded,
        idType,
        block -> {
          assertThat(block.firstRow()).isEqualTo(ids.size());
          ids.addAll(idsByRow(block.starts(), block.ids()));
        });

    assertThat(ids).isEqualTo(idsByRow(whole.idStarts(), whole.ids()));
    for (Table table : Table.ofParts(model)) {
      ByteBuffer contents = ByteBuffer.allocate(whole.rows() * table.rowBytes(model));
      loaded.get(table, 0, contents);
      assertThat(contents).as("%s", table).isEqualTo(whole.table(table));
    }
    assertThat(Shards.neighbors(loaded)).isEqualTo(Shards.neighbors(built));
    assertThat(searchListsOnly(loaded)).isEqualTo(searchListsOnly(built));
  }

  /** Without waves, nothing makes up for a list that is wrong. */
  private static long[] searchListsOnly(Shard shard) {
    try (Batch batch = shard.newBatch(DISTINCT.length)) {
      batch.load(List.of(DISTINCT), Batch.OwnRow.HIDDEN);
      return Shards.toArray(batch.search(new Effort(16, 4, 0, 32, 32), 32));
    }
  }

  private int batches(StoredFile file) throws IOException {
    try (BufferAllocator allocator = new RootAllocator();
        ArrowFileReader reader =
            new ArrowFileReader(Files.newByteChannel(folder.resolve(file.path())), allocator)) {
      return reader.getRecordBlocks().size();
    }
  }

  private static Part slice(Part part, Model model, int first, int end) {
    Function<Table, ByteBuffer> rows =
        table ->
            part.table(table)
                .slice(first * table.rowBytes(model), (end - first) * table.rowBytes(model));
    return new Part(
        end - first,
        rows.apply(Table.FINGERPRINTS),
        rows.apply(Table.SKETCHES),
        rows.apply(Table.LENGTHS),
        rows.apply(Table.VECTORS),
        Arrays.copyOfRange(part.idStarts(), first, end + 1),
        part.ids(),
        part.arrivals());
  }

  private static Ids ids(IdType type) {
    Ids ids = new Ids(type);
    for (int row = 0; row < VECTORS.length; row++) {
      if (type == IdType.STRING) {
        ids.add("naïve " + row);
      } else {
        ids.add(row);
      }
    }
    return ids;
  }

  private static List<List<String>> idsByRow(int[] starts, Ids ids) {
    return IntStream.range(0, starts.length - 1)
        .mapToObj(row -> IntStream.range(starts[row], starts[row + 1]).mapToObj(ids::text).toList())
        .toList();
  }
}
