package io.octex.gpu.cuda;

import static io.octex.gpu.cuda.Driver.check;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUgraphNode;
import jcuda.driver.JCudaDriver;

/**
 * Takes the work of a stream, and of those that follow it, as the nodes of a graph. CUDA's stream
 * capture would do that too, but while it lasts, any thread that waits for the whole device fails,
 * as in {@code torch.cuda.synchronize()}.
 */
final class Recording implements AutoCloseable {
  /** A call of the driver that adds a node, and gives its status. */
  interface Adder {
    int add(CUgraphNode node, CUgraph graph, CUgraphNode[] after);
  }

  private final CUgraph graph = new CUgraph();

  /** The nodes that each stream's next one must wait for. */
  private final Map<Stream, Set<CUgraphNode>> last = new HashMap<>();

  Recording(Stream first) {
    first.device().enter();
    check(JCudaDriver.cuGraphCreate(graph, 0), "creating a graph");
    lastOf(first);
  }

  void add(Stream stream, String work, Adder adder) {
    CUgraphNode node = new CUgraphNode();
    Set<CUgraphNode> after = lastOf(stream);
    stream.device().enter();
    check(adder.add(node, graph, after.toArray(CUgraphNode[]::new)), "recording " + work);
    after.clear();
    after.add(node);
  }

  void follow(Stream follower, Stream other) {
    lastOf(follower).addAll(lastOf(other));
  }

  CUgraphExec instantiate() {
    CUgraphExec executable = new CUgraphExec();
    check(JCudaDriver.cuGraphInstantiate(executable, graph, 0), "instantiating a graph");
    return executable;
  }

  @Override
  public void close() {
    last.keySet().forEach(stream -> stream.recordInto(null));
    JCudaDriver.cuGraphDestroy(graph);
  }

  private Set<CUgraphNode> lastOf(Stream stream) {
    stream.recordInto(this);
    return last.computeIfAbsent(stream, joining -> new HashSet<>());
  }
}
