package io.octex.gpu.cuda;

import static io.octex.gpu.cuda.Driver.check;

import jcuda.driver.CUgraphExec;
import jcuda.driver.JCudaDriver;

/** Kernel launches recorded once, to be replayed with one call. */
public final class CudaGraph implements AutoCloseable {
  private final Stream stream;
  private final CUgraphExec executable;

  /** Records, and does not run, the kernels that {@code launches} queues on the stream. */
  public CudaGraph(Stream stream, Runnable launches) {
    this.stream = stream;
    try (Recording recording = new Recording(stream)) {
      launches.run();
      executable = recording.instantiate();
    }
  }

  /** Queues the recorded launches. */
  public void replay() {
    check(JCudaDriver.cuGraphLaunch(executable, stream.handle()), "launching a graph");
  }

  @Override
  public void close() {
    stream.drain();
    JCudaDriver.cuGraphExecDestroy(executable);
  }
}
