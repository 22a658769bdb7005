package io.octex.gpu.cuda;

import static io.octex.gpu.cuda.Driver.check;
import static jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED;

import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.JCudaDriver;

/** Kernel launches recorded once, to be replayed with one call. */
public final class CudaGraph implements AutoCloseable {
  private final Stream stream;
  private final CUgraphExec executable = new CUgraphExec();

  /** Records, and does not run, the kernels that {@code launches} queues on the stream. */
  public CudaGraph(Stream stream, Runnable launches) {
    this.stream = stream;
    CUgraph graph = new CUgraph();
    // Relaxed, so that other threads may go on allocating and copying meanwhile.
    check(
        JCudaDriver.cuStreamBeginCapture(stream.handle(), CU_STREAM_CAPTURE_MODE_RELAXED),
        "starting a capture");
    try {
      int status;
      try {
        launches.run();
      } finally {
        status = JCudaDriver.cuStreamEndCapture(stream.handle(), graph);
      }
      check(status, "capturing a graph");
      check(JCudaDriver.cuGraphInstantiate(executable, graph, 0), "instantiating a graph");
    } finally {
      JCudaDriver.cuGraphDestroy(graph);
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
