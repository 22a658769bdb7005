package io.octex.gpu.cuda;

import static io.octex.gpu.cuda.Driver.check;

import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** A queue of one device's work, which runs in order. For one thread at a time. */
public final class Stream implements AutoCloseable {
  private final Device device;
  private final CUstream stream = new CUstream();
  private final CUevent reached = new CUevent();
  private @Nullable Recording recording;

  public Stream(Device device) {
    this.device = device;
    device.enter();
    check(
        JCudaDriver.cuStreamCreate(stream, CUstream_flags.CU_STREAM_NON_BLOCKING),
        "creating a stream");
    int status = JCudaDriver.cuEventCreate(reached, CUevent_flags.CU_EVENT_DISABLE_TIMING);
    if (status != CUresult.CUDA_SUCCESS) {
      JCudaDriver.cuStreamDestroy(stream);
    }
    check(status, "creating an event");
  }

  /** Queues a kernel. Its arguments are {@link Struct}s, or anything a struct's field is. */
  public void launch(String kernel, Shape shape, Object... arguments) {
    device.kernel(kernel).launch(this, shape, arguments);
  }

  /** Has the work that is queued from now on wait for all of another stream's work so far. */
  public void follow(Stream other) {
    if (other.recording != null) {
      other.recording.follow(this, other);
      return;
    }
    check(JCudaDriver.cuEventRecord(other.reached, other.handle()), "marking a stream");
    check(JCudaDriver.cuStreamWaitEvent(handle(), other.reached, 0), "ordering two streams");
  }

  /** Waits for all work so far. */
  public void await() {
    check(JCudaDriver.cuStreamSynchronize(handle()), "running kernels");
  }

  @Override
  public void close() {
    drain();
    JCudaDriver.cuEventDestroy(reached);
    JCudaDriver.cuStreamDestroy(stream);
  }

  /** Waits before a clean-up. It ignores errors: a failed kernel was reported where it failed. */
  public void drain() {
    device.enterQuietly();
    JCudaDriver.cuStreamSynchronize(stream);
  }

  Device device() {
    return device;
  }

  /** What takes the stream's kernels and fills in place of running them. */
  @Nullable Recording recording() {
    return recording;
  }

  void recordInto(@Nullable Recording recording) {
    this.recording = recording;
  }

  /** The stream, ready for the calling thread. */
  CUstream handle() {
    if (recording != null) {
      throw new IllegalStateException("a graph takes only kernels and fills");
    }
    device.enter();
    return stream;
  }
}
