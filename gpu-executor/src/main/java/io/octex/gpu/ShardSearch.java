package io.octex.gpu;

import io.octex.gpu.cuda.Arena;
import io.octex.gpu.cuda.DeviceMemory;
import io.octex.gpu.cuda.Stream;
import io.octex.gpu.cuda.Struct;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.filter.ShardFilter;
import java.nio.IntBuffer;
import org.jspecify.annotations.Nullable;

/** One shard's part of a batch's searches, from prepared queries to that shard's best rows. */
final class ShardSearch implements AutoCloseable {
  private final GpuShard shard;
  private final GpuQueries queries;
  private final Stream stream;
  private final DeviceMemory ownRows;
  private final DeviceMemory lists;
  private final DeviceMemory work;
  private final ExactScan exactScan;
  private final FilteredScan filteredScan;
  private final RegionRerank regionRerank;
  private final GrowingMemory<DeviceMemory> shortlists;

  /** Takes its fixed memory from the batch's arena. */
  ShardSearch(GpuQueries queries, int place, Stream stream, Arena arena, GraphCache graphs) {
    this.queries = queries;
    this.stream = stream;
    shard = queries.shard(place);
    regionRerank = new RegionRerank(stream, shard);
    ownRows = queries.ownRows(place);
    lists = arena.allocate(queries.capacity(), shard.model().settings().copies() * Long.BYTES);
    work = arena.allocate(queries.capacity(), 2 * Integer.BYTES);
    exactScan = new ExactScan(shard, queries, stream, graphs);
    filteredScan = new FilteredScan(shard, queries, stream, exactScan);
    shortlists = GrowingMemory.onDevice(stream, Long.BYTES, graphs::clear);
  }

  /** Queues a walk of the sketched queries. Without a rerank, k is the pool's size. */
  void walk(Effort effort, int k, long answers) {
    int count = queries.count();
    Struct searching = queries.struct(lists, ownRows);
    if (effort.read() > 0) {
      SearchKernels.findLists(stream, shard, queries.coordinates(), count, 0, lists);
    }
    SearchKernels kernels = new SearchKernels(stream, shard, shard.graph(), effort);
    if (effort.rerank() == 0 || effort.fullVectors() || !regionRerank.isWorthwhile()) {
      kernels.search(searching, count, k, answers, work);
      return;
    }
    DeviceMemory found = shortlists.atLeast(Math.multiplyExact(count, effort.pool()));
    kernels.shortlist(searching, count, found.address(), work);
    regionRerank.launch(searching, count, found, effort.pool(), k, answers);
  }

  /** Queues an exact search of the rows that pass or, without a filter, of all. */
  void scan(@Nullable ShardFilter filter, Metric metric, int k, long answers) {
    Struct searching = queries.struct(lists, ownRows);
    if (filter == null) {
      exactScan.launch(searching, FilterProgram.NO_FILTER, metric, k, answers);
    } else {
      filteredScan.launch(searching, filter, metric, k, answers);
    }
  }

  /** See {@link ExactScan#launchBelow}. */
  void scanBelow(long best, int k, long answers) {
    exactScan.launchBelow(queries.struct(lists, ownRows), best, k, answers);
  }

  boolean isFlat() {
    return shard.isFlat();
  }

  /** What the last walks of so many queries did. */
  Batch.Work work(int count) {
    IntBuffer pairs = IntBuffer.allocate(shard.isFlat() ? 0 : 2 * count);
    work.download(0, pairs);
    long expansions = 0;
    long rowsScored = 0;
    while (pairs.hasRemaining()) {
      expansions += pairs.get();
      rowsScored += pairs.get();
    }
    return new Batch.Work(expansions, rowsScored);
  }

  @Override
  public void close() {
    shortlists.close();
    filteredScan.close();
    exactScan.close();
  }
}
