package io.octex.gpu;

import io.octex.gpu.cuda.Arena;
import io.octex.gpu.cuda.DeviceMemory;
import io.octex.gpu.cuda.Shape;
import io.octex.gpu.cuda.Stream;
import io.octex.gpu.cuda.Struct;
import io.octex.lattice.data.Metric;
import io.octex.lattice.model.ElementType;

/** Finds on tensor cores the few rows of a slice that each query must be compared with exactly. */
final class ProductFilter {
  /** The kernels' struct Survivors for a scan of every row. */
  static final Struct NO_SURVIVORS = Struct.of(Struct.NULL, Struct.NULL, 0);

  private static final int TILE = 128;
  private static final int STEP_VALUES = 32;

  private final GpuShard shard;
  private final Stream stream;
  private final int steps;
  private final Directions queries;
  private final Directions rows;
  private final DeviceMemory counts;
  private final DeviceMemory places;
  private boolean product;

  private record Directions(DeviceMemory values, DeviceMemory sizes) {}

  /** Takes memory for so many queries, rows of a slice, and survivors in all. */
  ProductFilter(
      GpuShard shard, Stream stream, Arena arena, int maxQueries, int sliceRows, long survivors) {
    this.shard = shard;
    this.stream = stream;
    steps = Shape.blocksFor(shard.model().dimension(), STEP_VALUES);
    queries = allocate(arena, maxQueries);
    rows = allocate(arena, sliceRows);
    counts = arena.allocate(maxQueries, Integer.BYTES);
    places = arena.allocate(survivors, Integer.BYTES);
  }

  /** The bytes of one vector's direction. */
  static int directionBytes(int dimension) {
    return Shape.blocksFor(dimension, STEP_VALUES) * STEP_VALUES * Short.BYTES;
  }

  /** The survivors that one query has room for. */
  static int capacity(int k) {
    return SearchKernels.CHUNK + 2 * k;
  }

  /**
   * The most rows to take after so many. Rows are in hash order, so as many again bring k
   * survivors, and these leave room to spare.
   */
  static long nextSlice(int seen, int k) {
    return (long) seen * Math.max(1, Math.min(8, capacity(k) / (3 * k)));
  }

  /** Starts a search by this metric. */
  void takeQueries(GpuQueries batch, Metric metric) {
    product = metric == Metric.IP;
    int turns = shard.deviceModel().queryFloats() * Float.BYTES / DeviceModel.LOAD_BYTES;
    split(batch.prepared(), turns, ElementType.FLOAT32, queries, batch.count());
  }

  /** Queues the search for a slice's survivors, and returns the kernels' struct Survivors. */
  Struct findSurvivors(DeviceMemory slice, int length, int count, DeviceMemory best, int k) {
    int turns = shard.vectors().stride() / DeviceModel.LOAD_BYTES;
    split(slice, turns, shard.model().format().type(), rows, length);
    Struct survivors = Struct.of(counts.fill(0), places, capacity(k));
    stream.launch(
        "find_survivors",
        Shape.of(Shape.blocksFor(count, TILE), 4 * Shape.WARP)
            .withLayers(Shape.blocksFor(length, TILE)),
        struct(queries, count),
        struct(rows, length),
        product ? 1f : 2f,
        best,
        k,
        survivors);
    return survivors;
  }

  private void split(
      DeviceMemory vectors, int turns, ElementType type, Directions target, int count) {
    stream.launch(
        "split_directions",
        Shape.covering(wholeTiles(count) * Shape.WARP),
        vectors,
        turns,
        type,
        shard.model().dimension(),
        product ? Struct.NULL : shard.deviceModel().mean().address(),
        struct(target, count));
  }

  private Struct struct(Directions directions, int count) {
    return Struct.of(directions.values(), directions.sizes(), count, steps);
  }

  private Directions allocate(Arena arena, int count) {
    return new Directions(
        arena.allocate(wholeTiles(count), directionBytes(shard.model().dimension())),
        arena.allocate(wholeTiles(count), 2 * Float.BYTES));
  }

  private static int wholeTiles(int count) {
    return Shape.blocksFor(count, TILE) * TILE;
  }
}
