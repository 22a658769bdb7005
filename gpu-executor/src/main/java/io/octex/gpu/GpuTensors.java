package io.octex.gpu;

import io.octex.gpu.cuda.ForeignMemory;
import io.octex.gpu.cuda.PinnedMemory;
import io.octex.gpu.cuda.Shape;
import io.octex.gpu.cuda.Stream;
import io.octex.lattice.engine.QueryVectors;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The tensors that another library keeps on one GPU, as queries and as room for hits. Safe for many
 * threads.
 */
public final class GpuTensors implements AutoCloseable {
  /** After so many single queries have been fetched, one copy of all is cheaper than more. */
  private static final int SINGLE_FETCHES = 64;

  private final GpuEngine engine;
  private final ForeignMemory memory;
  private final Stream stream;
  private final GrowingMemory<PinnedMemory> measured;

  public GpuTensors(int ordinal) {
    engine = new GpuEngine(ordinal);
    memory = new ForeignMemory(engine.device());
    stream = new Stream(engine.device());
    measured = GrowingMemory.pinned(stream, Double.BYTES, () -> {});
  }

  /** A matrix of float32, row after row. Only the few queries that audits sample reach the host. */
  public synchronized QueryVectors queries(long address, int count, int dimension) {
    double[] lengths = new double[count];
    if (count > 0) {
      PinnedMemory found = measured.atLeast(count);
      memory.awaitOwner();
      stream.launch(
          "measure_lengths",
          Shape.covering(Math.multiplyExact(count, Shape.WARP)),
          address,
          count,
          dimension,
          found.address());
      stream.await();
      found.buffer().asDoubleBuffer().get(lengths);
    }
    return new Matrix(address, dimension, lengths);
  }

  /** Copies a buffer's remaining bytes into a tensor. */
  public void fill(long address, ByteBuffer bytes) {
    memory.upload(bytes, address);
  }

  @Override
  public synchronized void close() {
    measured.close();
    stream.close();
    engine.close();
  }

  private final class Matrix implements QueryVectors {
    private final long address;
    private final int dimension;
    private final double[] lengths;
    private int fetches;
    private @Nullable FloatBuffer onHost;

    Matrix(long address, int dimension, double[] lengths) {
      this.address = address;
      this.dimension = dimension;
      this.lengths = lengths;
    }

    @Override
    public int count() {
      return lengths.length;
    }

    @Override
    public long gpuAddress(int query) {
      return address + (long) query * dimension * Float.BYTES;
    }

    @Override
    public double length(int query) {
      return lengths[query];
    }

    @Override
    public synchronized float[] get(int query, float[] scratch) {
      float[] vector = scratch.length == dimension ? scratch : new float[dimension];
      if (onHost == null && ++fetches > SINGLE_FETCHES) {
        FloatBuffer all = FloatBuffer.allocate(Math.multiplyExact(count(), dimension));
        memory.download(address, all);
        onHost = all;
      }
      if (onHost == null) {
        memory.download(gpuAddress(query), FloatBuffer.wrap(vector));
      } else {
        onHost.get(query * dimension, vector);
      }
      return vector;
    }

    @Override
    public void appendTo(FloatBuffer target, int query) {
      target.put(get(query, new float[0]));
    }
  }
}
