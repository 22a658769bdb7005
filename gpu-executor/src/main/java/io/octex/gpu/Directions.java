package io.octex.gpu;

import io.octex.gpu.cuda.Arena;
import io.octex.gpu.cuda.DeviceMemory;
import io.octex.gpu.cuda.Shape;
import io.octex.gpu.cuda.Stream;
import io.octex.gpu.cuda.Struct;
import io.octex.lattice.data.Metric;
import io.octex.lattice.model.ElementType;
import io.octex.lattice.model.Model;

/** Vectors as lengths and float16 directions, laid out for the tensor cores. */
final class Directions {
  /** The vectors on each side of a block's tile. */
  static final int TILE = 128;

  private static final int STEP_VALUES = 32;
  private static final int VECTOR_LANES = 4;

  private final int dimension;
  private final Metric metric;
  private final DeviceModel deviceModel;
  private final DeviceMemory values;
  private final DeviceMemory sizes;

  /** Takes memory for so many vectors. */
  Directions(Model model, DeviceModel deviceModel, Arena arena, int capacity) {
    this.deviceModel = deviceModel;
    dimension = model.dimension();
    metric = model.format().metric();
    values = arena.allocate(wholeTiles(capacity), bytes(dimension));
    sizes = arena.allocate(wholeTiles(capacity), 2 * Float.BYTES);
  }

  /** The bytes of one vector's direction. */
  static int bytes(int dimension) {
    return Shape.blocksFor(dimension, STEP_VALUES) * STEP_VALUES * Short.BYTES;
  }

  /** Queues the split of so many rows, which the kernels' struct Slice names. */
  void takeRows(Stream stream, VectorStore vectors, Struct slice, int count) {
    split(stream, vectors.struct(metric), slice, count);
  }

  void takeQueries(Stream stream, GpuQueries queries) {
    int turns = deviceModel.queryFloats() * Float.BYTES / DeviceModel.LOAD_BYTES;
    Struct like = Struct.of(Struct.NULL, 0, turns, ElementType.FLOAT32, false, true);
    split(
        stream,
        like,
        Struct.of(Struct.NULL, queries.prepared(), 0, queries.count()),
        queries.count());
  }

  /** The kernels' struct Directions, for the first so many. */
  Struct struct(int count) {
    return Struct.of(values, sizes, count, Shape.blocksFor(dimension, STEP_VALUES));
  }

  private void split(Stream stream, Struct vectors, Struct slice, int count) {
    stream.launch(
        "split_directions",
        Shape.covering(wholeTiles(count) * VECTOR_LANES),
        vectors,
        slice,
        dimension,
        metric == Metric.IP ? Struct.NULL : deviceModel.mean().address(),
        struct(count));
  }

  private static int wholeTiles(int count) {
    return Shape.blocksFor(count, TILE) * TILE;
  }
}
