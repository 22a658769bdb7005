package io.octex.gpu;

import io.octex.gpu.cuda.Arena;
import io.octex.gpu.cuda.CudaGraph;
import io.octex.gpu.cuda.DeviceMemory;
import io.octex.gpu.cuda.PinnedMemory;
import io.octex.gpu.cuda.Stream;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Batch.OwnRow;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.QueryVectors;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Queries with a stream of their own. A search is one CUDA graph from the users' vectors to sorted
 * hits, which the blocks write straight into host memory as they finish.
 */
final class GpuBatch implements Batch {
  /** A profiler shows more of kernels that are launched one by one. */
  private static final boolean USES_GRAPHS = !Boolean.getBoolean("octex.noCudaGraphs");

  private static final int MAX_GRAPHS = 64;

  /** All that a graph's launches depend on, apart from where the answers go. */
  private record Request(int count, OwnRow ownRow, Effort effort, int k) {}

  private final GpuShard shard;
  private final Stream stream;
  private final Arena arena;
  private final Arena answersArena;
  private final Arena hiddenArena;
  private final ExactScan exactScan;
  private final GpuQueries queries;
  private final DeviceMemory work;
  private final Map<Request, CudaGraph> graphs = new HashMap<>();
  private @Nullable PinnedMemory answers;
  private @Nullable Request lastRequest;
  private int walked;

  GpuBatch(GpuShard shard, int capacity) {
    this.shard = shard;
    stream = new Stream(shard.device());
    arena = new Arena(stream);
    answersArena = new Arena(stream);
    hiddenArena = new Arena(stream);
    try {
      queries = new GpuQueries(shard, capacity, stream, arena);
      work = arena.allocate(capacity, 2 * Integer.BYTES);
    } catch (RuntimeException e) {
      arena.close();
      stream.close();
      throw e;
    }
    exactScan = new ExactScan(shard, queries, stream);
  }

  @Override
  public void load(QueryVectors vectors, OwnRow ownRow) {
    queries.load(vectors, ownRow);
  }

  @Override
  public void hide(int[][] rows) {
    hiddenArena.close();
    queries.hide(rows, hiddenArena);
  }

  @Override
  public Supplier<LongBuffer> start(Effort effort, int k) {
    if (effort.exact()) {
      return scan(null, shard.model().format().metric(), k);
    }
    walked = queries.count();
    return answer(
        k,
        target -> {
          Runnable launches =
              () -> {
                queries.prepare();
                queries.sketch();
                if (effort.read() > 0) {
                  queries.findLists();
                }
                new SearchKernels(stream, shard, shard.graph(), effort)
                    .search(queries.struct(), walked, k, target.address(), work);
              };
          launch(new Request(walked, queries.ownRow(), effort, k), launches);
        });
  }

  @Override
  public Supplier<LongBuffer> startAmong(int[] rows, int k) {
    return scan(rows, shard.model().format().metric(), k);
  }

  @Override
  public LongBuffer searchEuclidean(int k) {
    return scan(null, Metric.L2, k).get();
  }

  @Override
  public LongBuffer walk(Effort effort) {
    return search(effort.withRerank(0, 0), effort.pool());
  }

  @Override
  public Work work() {
    IntBuffer pairs = IntBuffer.allocate(2 * walked);
    work.download(0, pairs);
    long expansions = 0;
    long rowsScored = 0;
    while (pairs.hasRemaining()) {
      expansions += pairs.get();
      rowsScored += pairs.get();
    }
    return new Work(expansions, rowsScored);
  }

  @Override
  public void close() {
    discardGraphs();
    exactScan.close();
    hiddenArena.close();
    answersArena.close();
    arena.close();
    stream.close();
  }

  private Supplier<LongBuffer> scan(int @Nullable [] selected, Metric metric, int k) {
    walked = 0;
    return answer(
        k,
        target -> {
          queries.prepare();
          exactScan.launch(selected, metric, k, target);
        });
  }

  private Supplier<LongBuffer> answer(int k, Consumer<PinnedMemory> launches) {
    int candidates = Math.multiplyExact(queries.count(), k);
    if (candidates == 0) {
      return () -> LongBuffer.allocate(0);
    }
    PinnedMemory target = answersFor(candidates);
    launches.accept(target);
    return () -> {
      stream.await();
      return target.buffer().asLongBuffer().limit(candidates);
    };
  }

  /**
   * A capture costs more than a replay saves, and under load each batch has another size. So only a
   * request that comes twice in a row gets a graph.
   */
  private void launch(Request request, Runnable launches) {
    if (queries.hidesRows()) { // A graph would keep the address of the hidden rows.
      launches.run();
      return;
    }
    if (USES_GRAPHS && request.equals(lastRequest) && !graphs.containsKey(request)) {
      if (graphs.size() == MAX_GRAPHS) {
        discardGraphs();
      }
      graphs.put(request, new CudaGraph(stream, launches));
    }
    lastRequest = request;
    CudaGraph graph = graphs.get(request);
    if (graph == null) {
      launches.run();
    } else {
      graph.replay();
    }
  }

  /** Grows by doubling, because freeing pinned memory stalls the whole GPU. */
  private PinnedMemory answersFor(int candidates) {
    if (answers == null || answers.size() / Long.BYTES < candidates) {
      answers = null;
      discardGraphs(); // They hold its address.
      answersArena.close();
      answers =
          answersArena.pin(
              Math.max(1 << 12, 2 * Integer.highestOneBit(candidates - 1)), Long.BYTES);
    }
    return answers;
  }

  private void discardGraphs() {
    graphs.values().forEach(CudaGraph::close);
    graphs.clear();
  }
}
