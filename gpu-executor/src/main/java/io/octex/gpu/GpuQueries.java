package io.octex.gpu;

import io.octex.gpu.cuda.Arena;
import io.octex.gpu.cuda.DeviceMemory;
import io.octex.gpu.cuda.PinnedMemory;
import io.octex.gpu.cuda.Shape;
import io.octex.gpu.cuda.Stream;
import io.octex.gpu.cuda.Struct;
import io.octex.lattice.engine.Batch.OwnRow;
import io.octex.lattice.engine.QueryVectors;
import io.octex.lattice.engine.Table;
import io.octex.lattice.model.Model;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;

/** A batch's queries in GPU memory, and the kernels that make them ready for a search. */
final class GpuQueries {
  private static final int SKETCH_THREADS = 4 * Shape.WARP;
  private static final int TILE_QUERIES = 32;
  private static final int TILE_COORDINATES = 128;

  private final GpuShard shard;
  private final Model model;
  private final Stream stream;
  private final PinnedMemory staging;
  private final DeviceMemory vectors;
  private final DeviceMemory prepared;
  private final DeviceMemory factors;
  private final DeviceMemory ownRows;
  private final DeviceMemory coordinates;
  private final DeviceMemory lists;
  private final int capacity;
  private long hidden = Struct.NULL;
  private int count;
  private OwnRow ownRow = OwnRow.FOUND;

  GpuQueries(GpuShard shard, int capacity, Stream stream, Arena arena) {
    this.shard = shard;
    this.stream = stream;
    this.capacity = capacity;
    model = shard.model();
    staging = arena.pin(capacity, model.dimension() * Float.BYTES);
    vectors = arena.allocate(capacity, model.dimension() * Float.BYTES);
    prepared = arena.allocate(capacity, shard.deviceModel().queryFloats() * Float.BYTES);
    factors = arena.allocate(capacity, Float.BYTES);
    ownRows = arena.allocate(capacity, Integer.BYTES);
    coordinates = arena.allocate(capacity, model.sketcher().coordinates());
    lists = arena.allocate(capacity, model.settings().copies() * Long.BYTES);
  }

  /** Queues the copy to the GPU, which overlaps with other streams' searches. */
  void load(QueryVectors queries, OwnRow treatment) {
    stream.await(); // An earlier copy may still read the staging memory.
    FloatBuffer values = staging.buffer().asFloatBuffer();
    for (int query = 0; query < queries.count(); query++) {
      queries.appendTo(values, query);
    }
    vectors.queueUpload(staging, values.position() * Float.BYTES);
    count = queries.count();
    ownRow = treatment;
    hidden = Struct.NULL;
  }

  /** Copies each query's hidden rows into new memory, behind the places where they start. */
  void hide(int[][] rows, Arena arena) {
    IntBuffer packed =
        IntBuffer.allocate(count + 1 + Arrays.stream(rows).mapToInt(each -> each.length).sum());
    packed.position(count + 1);
    for (int query = 0; query < count; query++) {
      packed.put(query, packed.position()).put(rows[query]);
    }
    hidden = arena.copyOf(packed.put(count, packed.position()).flip()).address();
  }

  boolean hidesRows() {
    return hidden != Struct.NULL;
  }

  int capacity() {
    return capacity;
  }

  DeviceMemory prepared() {
    return prepared;
  }

  int count() {
    return count;
  }

  OwnRow ownRow() {
    return ownRow;
  }

  /** The kernels' struct Queries. */
  Struct struct() {
    return Struct.of(
        coordinates,
        lists,
        prepared,
        ownRows,
        hidden,
        0,
        ownRow == OwnRow.HIDDEN,
        shard.deviceModel().queryFloats());
  }

  void prepare() {
    long fingerprints =
        ownRow.matters(model.format().metric())
            ? shard.table(Table.FINGERPRINTS).address()
            : Struct.NULL;
    stream.launch(
        "prepare_queries",
        Shape.covering(count * Shape.WARP),
        vectors,
        count,
        shard.deviceModel().format(),
        fingerprints,
        shard.rows(),
        prepared,
        factors,
        ownRows);
  }

  void sketch() {
    DeviceModel device = shard.deviceModel();
    Shape shape =
        Shape.of(Shape.blocksFor(count, TILE_QUERIES), SKETCH_THREADS)
            .withLayers(Shape.blocksFor(model.sketcher().coordinates(), TILE_COORDINATES));
    stream.launch(
        "sketch_queries",
        shape,
        prepared,
        factors,
        count,
        device.format(),
        device.sketcher(),
        coordinates);
  }

  void findLists() {
    SearchKernels.findLists(stream, shard, coordinates, count, 0, lists);
  }
}
