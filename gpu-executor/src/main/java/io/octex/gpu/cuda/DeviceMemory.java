package io.octex.gpu.cuda;

import static io.octex.gpu.cuda.Driver.check;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Objects;
import jcuda.Pointer;
import jcuda.driver.CUDA_MEMSET_NODE_PARAMS;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/**
 * One allocation in GPU memory. A copy waits for its stream's earlier work, and is complete when it
 * returns. It moves a buffer's remaining elements and leaves its position alone.
 */
public final class DeviceMemory {
  private final Stream stream;
  private final Address address = new Address();
  private final long bytes;

  DeviceMemory(Stream stream, long bytes) {
    this.stream = stream;
    Device device = stream.device();
    this.bytes = bytes;
    device.enter();
    int status = JCudaDriver.cuMemAlloc(address, Math.max(1, bytes));
    if (status == CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
      throw new GpuException(
          "the GPU is out of memory: "
              + (bytes >> 20)
              + " MiB more were needed and "
              + (device.freeBytes() >> 20)
              + " MiB are free");
    }
    check(status, "allocating memory");
  }

  public long address() {
    return address.value();
  }

  /** Queues setting every byte to {@code value}. */
  public DeviceMemory fill(int value) {
    Recording recording = stream.recording();
    if (recording == null) {
      check(
          JCudaDriver.cuMemsetD8Async(address, (byte) value, bytes, stream.handle()),
          "filling memory");
      return this;
    }
    CUDA_MEMSET_NODE_PARAMS fill = new CUDA_MEMSET_NODE_PARAMS();
    fill.dst = address;
    fill.value = value;
    fill.elementSize = 1;
    fill.width = bytes;
    fill.height = 1;
    recording.add(
        stream,
        "a fill",
        (node, graph, after) ->
            JCudaDriver.cuGraphAddMemsetNode(
                node, graph, after, after.length, fill, stream.device().context()));
    return this;
  }

  public void upload(long offset, Buffer source) {
    long length = lengthWithin(offset, source);
    if (length > 0) {
      stream.await();
      check(
          JCudaDriver.cuMemcpyHtoD(
              address.withByteOffset(offset), Pointer.toBuffer(source), length),
          "copying to the device");
      // The copy may return while its data is still staged, and it runs on the default stream.
      check(JCudaDriver.cuStreamSynchronize(null), "copying to the device");
    }
  }

  public void download(long offset, Buffer target) {
    long length = lengthWithin(offset, target);
    if (length > 0) {
      stream.await();
      check(
          JCudaDriver.cuMemcpyDtoH(
              Pointer.toBuffer(target), address.withByteOffset(offset), length),
          "copying from the device");
    }
  }

  /** Queues a copy from pinned memory or any GPU's, which must not change until it is done. */
  public void queueCopy(long offset, long source, long length) {
    Objects.checkFromIndexSize(offset, length, bytes);
    check(
        JCudaDriver.cuMemcpyAsync(
            address.withByteOffset(offset), Address.of(source), length, stream.handle()),
        "copying to the device");
  }

  void free() {
    JCudaDriver.cuMemFree(address);
  }

  /** The bytes that remain in a buffer of bytes, ints, floats or longs. */
  static long length(Buffer buffer) {
    int elementBytes = buffer instanceof ByteBuffer ? 1 : buffer instanceof LongBuffer ? 8 : 4;
    return (long) buffer.remaining() * elementBytes;
  }

  private long lengthWithin(long offset, Buffer buffer) {
    long length = length(buffer);
    Objects.checkFromIndexSize(offset, length, bytes);
    return length;
  }
}
