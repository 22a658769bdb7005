package io.octex.runtime.segment;

import io.octex.format.Manifest;
import io.octex.format.changes.Changes;
import io.octex.format.changes.Rows;
import io.octex.format.tables.IdBlock;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.Ids;
import io.octex.lattice.engine.Engine;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.Table;
import io.octex.lattice.model.Model;
import io.octex.lattice.model.VectorFormat;
import io.octex.runtime.column.SegmentColumns;
import io.octex.runtime.filter.ShardIds;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The upserted rows that belong to some shards, on their way into one segment. They are in the
 * order of their ids, so that ties fall alike in every runtime, however the log was merged when it
 * read it.
 */
final class UpsertedRows {
  /** About how much of the vectors or of a column is copied at a time. */
  private static final int BLOCK_BYTES = 4 << 20;

  private record Row(Rows block, int index) {}

  private final Manifest manifest;
  private final Ids ids;
  private final List<Row> rows = new ArrayList<>();

  UpsertedRows(List<Changes.Block> blocks, Manifest manifest, BitSet shards) {
    this.manifest = manifest;
    Ids unsorted = new Ids(manifest.idType());
    List<Row> found = new ArrayList<>();
    for (Changes.Block block : blocks) {
      Ids all = block.rows().ids();
      block.inForce().stream()
          .filter(index -> shards.get(Changes.shardOf(all, index, manifest.shards().size())))
          .forEach(
              index -> {
                unsorted.add(all, index);
                found.add(new Row(block.rows(), index));
              });
    }
    ids = new Ids(manifest.idType());
    for (int next : IntStream.range(0, found.size()).boxed().sorted(unsorted::compare).toList()) {
      ids.add(unsorted, next);
      rows.add(found.get(next));
    }
  }

  int size() {
    return rows.size();
  }

  /**
   * Copies the rows onto each of some engines. The segment's number follows those of the build's
   * shards.
   */
  Segment load(Model model, List<Column> columns, List<Engine> engines) throws IOException {
    ShardIds shardIds = new ShardIds(manifest.shards().size(), ids.type(), size());
    shardIds.append(new IdBlock(0, IntStream.rangeClosed(0, size()).toArray(), ids));
    List<Shard> replicas = new ArrayList<>();
    try {
      engines.forEach(engine -> replicas.add(engine.newFlatShard(model, size())));
      putVectors(replicas);
      return new Segment(
          shardIds, SegmentColumns.load(columns, size(), this::readColumn), replicas);
    } catch (IOException | RuntimeException | Error e) {
      replicas.forEach(Shard::close);
      throw e;
    }
  }

  private void putVectors(List<Shard> replicas) {
    VectorFormat format = replicas.get(0).model().format();
    int atOnce = Math.min(size(), BLOCK_BYTES / format.vectorBytes());
    byte[] bytes = new byte[atOnce * format.vectorBytes()];
    float[] prepared = new float[format.dimension()];
    for (int first = 0; first < size(); first += atOnce) {
      int length = 0;
      for (Row row : rows.subList(first, Math.min(size(), first + atOnce))) {
        format.prepare(row.block().vectors(), row.index() * format.dimension(), prepared);
        format.type().encode(prepared, bytes, length);
        length += format.vectorBytes();
      }
      for (Shard shard : replicas) {
        shard.put(
            Table.VECTORS, first, ByteBuffer.wrap(bytes, 0, length).order(ByteOrder.LITTLE_ENDIAN));
      }
    }
  }

  private void readColumn(Column column, Consumer<Values> blocks) {
    int place = manifest.columns().indexOf(column);
    for (int next = 0; next < size(); ) {
      Values block = new Values(column.type());
      for (; next < size() && block.bytes() < BLOCK_BYTES; next++) {
        block.add(rows.get(next).block().columns().values(place), rows.get(next).index());
      }
      blocks.accept(block);
    }
  }
}
