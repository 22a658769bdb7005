package io.octex.gpu;

import io.octex.gpu.cuda.Device;
import io.octex.gpu.cuda.Driver;
import io.octex.gpu.cuda.GpuException;
import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Engine;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.VectorPlace;
import io.octex.lattice.engine.VectorSource;
import io.octex.lattice.model.Model;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** OctEx in CUDA kernels, on one device. */
public final class GpuEngine implements Engine {
  private final Device device;
  private final long regionBytes;

  /** Opens the device with this CUDA ordinal, or throws a {@link GpuException} with the fix. */
  public GpuEngine(int ordinal) {
    this(ordinal, false);
  }

  /** In a context of its own, an engine shares nothing with others, as if it had another card. */
  public GpuEngine(int ordinal, boolean ownContext) {
    this(ordinal, ownContext, RegionRerank.REGION_BYTES, Integer.MAX_VALUE);
  }

  /** Tests lower the last two, to meet large indexes' regions and small cards' limits. */
  GpuEngine(int ordinal, boolean ownContext, long regionBytes, int sharedLimit) {
    this.regionBytes = regionBytes;
    device = new Device(ordinal, ownContext, kernels("kernels.fatbin"), sharedLimit);
  }

  /** How many GPUs this process may use. */
  public static int devices() {
    return Driver.deviceCount();
  }

  @Override
  public String description() {
    return "gpu (" + device.name() + ", CUDA " + Driver.version() + ")";
  }

  @Override
  public Shard newShard(Model model, int rows, VectorPlace vectorPlace) {
    return new GpuShard(this, model, rows, vectorPlace);
  }

  @Override
  public Shard newFlatShard(Model model, int rows, VectorSource vectors) {
    GpuShard shard = new GpuShard(this, model.inFloat32(), rows, VectorPlace.ENGINE);
    try {
      shard.fillFlat(vectors);
      return shard;
    } catch (RuntimeException | Error e) {
      shard.close();
      throw e;
    }
  }

  @Override
  public Batch newBatch(List<Shard> shards, int capacity) {
    return new GpuBatch(shards.stream().map(GpuShard.class::cast).toList(), capacity);
  }

  @Override
  public long freeBytes() {
    return device.freeBytes();
  }

  @Override
  public void close() {
    device.close();
  }

  long regionBytes() {
    return regionBytes;
  }

  Device device() {
    return device;
  }

  static byte[] kernels(String resource) {
    try (InputStream fatbin = GpuEngine.class.getResourceAsStream(resource)) {
      if (fatbin == null) {
        throw new GpuException(
            "this build of OctEx has no GPU kernels; rebuild it with nvcc on the PATH, or choose"
                + " the cpu engine");
      }
      return fatbin.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
