package io.octex.gpu;

import io.octex.gpu.cuda.Arena;
import io.octex.gpu.cuda.DeviceMemory;
import io.octex.gpu.cuda.Shape;
import io.octex.gpu.cuda.Stream;
import io.octex.gpu.cuda.Struct;
import io.octex.lattice.data.Metric;

/** Finds on tensor cores the few rows of a slice that each query must be compared with exactly. */
final class ProductFilter implements AutoCloseable {
  /** The kernels' struct Survivors for a scan of every row. */
  static final Struct NO_SURVIVORS = Struct.of(Struct.NULL, Struct.NULL, 0);

  /** Four steps of a tile of queries and one of rows. It is all that a T4's block can have. */
  private static final int SHARED_BYTES = 64 << 10;

  /**
   * Enough blocks to keep a large GPU busy to the end. Each takes several tiles of rows in turn.
   */
  private static final int BLOCKS = 1024;

  private final GpuQueries queries;
  private final Stream stream;
  private final Arena arena;
  private final Directions directions;
  private final DeviceMemory counts;
  private final GrowingMemory<DeviceMemory> places;
  private final boolean product;

  ProductFilter(GpuQueries queries, Stream stream, GraphCache graphs) {
    this.queries = queries;
    this.stream = stream;
    product = queries.model().format().metric() == Metric.IP;
    arena = new Arena(stream);
    places = GrowingMemory.onDevice(stream, Integer.BYTES, graphs::clear);
    try {
      directions =
          new Directions(queries.model(), queries.deviceModel(), arena, queries.capacity());
      counts = arena.allocate(queries.capacity(), Integer.BYTES);
    } catch (RuntimeException e) {
      arena.close();
      throw e;
    }
  }

  /** The survivors that one query has room for. */
  static int capacity(int k) {
    return SearchKernels.CHUNK + 2 * k;
  }

  /**
   * How many times the rows seen so far the next slice may have. Rows are in hash order, so as many
   * again bring k survivors, and these leave room to spare.
   */
  static int growth(int k) {
    return Math.max(1, Math.min(8, capacity(k) / (3 * k)));
  }

  /** Starts a search. */
  void takeQueries() {
    directions.takeQueries(stream, queries);
  }

  /**
   * Queues the search for the rows that may be as near as the last of each query's k candidates at
   * an address, and returns the kernels' struct Survivors.
   */
  Struct findSurvivors(Directions rows, int length, long best, int k) {
    int count = queries.count();
    Struct survivors =
        Struct.of(
            counts.fill(0), places.atLeast(Math.multiplyExact(count, capacity(k))), capacity(k));
    int queryTiles = Shape.blocksFor(count, Directions.TILE);
    int layers =
        Math.min(Shape.blocksFor(length, Directions.TILE), Math.max(1, BLOCKS / queryTiles));
    stream.launch(
        "find_survivors",
        Shape.of(queryTiles, 4 * Shape.WARP).withLayers(layers).withSharedBytes(SHARED_BYTES),
        directions.struct(count),
        rows.struct(length),
        product ? 1f : 2f,
        best,
        k,
        survivors);
    return survivors;
  }

  @Override
  public void close() {
    places.close();
    arena.close();
  }
}
