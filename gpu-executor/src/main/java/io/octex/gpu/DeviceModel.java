package io.octex.gpu;

import io.octex.gpu.cuda.Arena;
import io.octex.gpu.cuda.DeviceMemory;
import io.octex.gpu.cuda.Shape;
import io.octex.gpu.cuda.Struct;
import io.octex.lattice.model.Copies;
import io.octex.lattice.model.Model;
import io.octex.lattice.model.Sketcher;
import io.octex.lattice.model.VectorFormat;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;

/** A model in GPU memory, as the kernels' structs of the same names. */
record DeviceModel(
    Struct format, Struct sketcher, Struct copies, DeviceMemory mean, int queryFloats) {
  /** Kernels read rows in loads of this many bytes. */
  static final int LOAD_BYTES = 16;

  /** A staged query is padded to whole rounds of the lanes that share a vector of bytes. */
  private static final int ROUND = 8 * LOAD_BYTES;

  static DeviceModel upload(Model model, Arena arena) {
    int queryFloats = pad(model.dimension());
    DeviceMemory mean =
        arena.copyOf(FloatBuffer.wrap(Arrays.copyOf(model.sketcher().mean(), queryFloats)));
    return new DeviceModel(
        upload(model.format(), queryFloats, arena),
        upload(model.sketcher(), mean, queryFloats, arena),
        upload(model.copies(), arena),
        mean,
        queryFloats);
  }

  /** The shared memory for one query. */
  int stagedBytes() {
    return Shape.blocksFor(queryFloats, ROUND) * ROUND * Float.BYTES;
  }

  static int pad(int length) {
    return (length + LOAD_BYTES - 1) / LOAD_BYTES * LOAD_BYTES;
  }

  private static Struct upload(VectorFormat format, int queryFloats, Arena arena) {
    return Struct.of(
        arena.copyOf(FloatBuffer.wrap(format.origin())),
        format.scale(),
        format.dimension(),
        queryFloats,
        format.metric(),
        format.type());
  }

  private static Struct upload(Sketcher sketcher, DeviceMemory mean, int padded, Arena arena) {
    FloatBuffer basis = FloatBuffer.allocate(padded * sketcher.coordinates());
    Arrays.stream(sketcher.basis()).forEach(basis::put);
    return Struct.of(
        mean,
        arena.copyOf(basis.rewind()),
        arena.copyOf(FloatBuffer.wrap(sketcher.offsets())),
        sketcher.coordinates() / 4);
  }

  private static Struct upload(Copies copies, Arena arena) {
    return Struct.of(
        arena.copyOf(ByteBuffer.wrap(copies.matrices())),
        arena.copyOf(IntBuffer.wrap(copies.shifts())),
        arena.copyOf(IntBuffer.wrap(copies.multipliers())),
        copies.count(),
        copies.spacings());
  }
}
