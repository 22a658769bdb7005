package io.octex.gpu;

import io.octex.gpu.cuda.CudaGraph;
import io.octex.gpu.cuda.Stream;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Replays a stream's launches as a CUDA graph. A recording costs more than a replay saves, and
 * under load each batch has another size, so only launches that come again at once get a graph. One
 * other may come between, such as a second walk of the few queries that a filter left short.
 */
final class GraphCache {
  /** A profiler shows more of kernels that are launched one by one. */
  private static final boolean USES_GRAPHS = !Boolean.getBoolean("octex.noCudaGraphs");

  private static final int MAX_GRAPHS = 64;

  private final Stream stream;
  private final Map<Record, CudaGraph> graphs = new HashMap<>();
  private @Nullable Record lastKey;
  private @Nullable Record keyBefore;

  GraphCache(Stream stream) {
    this.stream = stream;
  }

  /**
   * The key holds all that the launches depend on, apart from addresses. They have run once before
   * they are recorded, so a recording allocates nothing.
   */
  void launch(Record key, Runnable launches) {
    if (USES_GRAPHS && (key.equals(lastKey) || key.equals(keyBefore)) && !graphs.containsKey(key)) {
      if (graphs.size() == MAX_GRAPHS) {
        clear();
      }
      graphs.put(key, new CudaGraph(stream, launches));
    }
    Record before = lastKey;
    lastKey = null;
    keyBefore = null;
    CudaGraph graph = graphs.get(key);
    if (graph == null) {
      launches.run();
    } else {
      graph.replay();
    }
    lastKey = key;
    keyBefore = before;
  }

  /** Frees the graphs, as is due before any memory that they use moves. */
  void clear() {
    graphs.values().forEach(CudaGraph::close);
    graphs.clear();
  }
}
