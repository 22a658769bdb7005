package io.octex.gpu;

import io.octex.gpu.cuda.Arena;
import io.octex.gpu.cuda.Device;
import io.octex.gpu.cuda.DeviceMemory;
import io.octex.gpu.cuda.PinnedMemory;
import io.octex.gpu.cuda.Shape;
import io.octex.gpu.cuda.Stream;
import io.octex.gpu.cuda.Struct;
import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Batch.OwnRow;
import io.octex.lattice.engine.BatchRequest;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.MergedHits;
import io.octex.lattice.engine.QueryVectors;
import io.octex.lattice.engine.Shard;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Queries for some shards of one device. They are uploaded, prepared and sketched once; then each
 * shard searches on a stream of its own, and a kernel merges their hits. A walk is one CUDA graph
 * from the users' vectors to sorted hits, which the blocks write straight into host memory.
 *
 * <p>The kernel merges the first flat shard too. Any further ones are merged on the host, where the
 * ids that order their ties are.
 */
final class GpuBatch implements Batch {
  private record GraphKey(
      int count,
      OwnRow ownRow,
      Effort effort,
      int k,
      List<Shard> flat,
      List<@Nullable Struct> filters) {}

  /** The first shard's stream, which also searches flat ones and does all that the shards share. */
  private final Stream stream;

  private final List<Stream> otherStreams = new ArrayList<>();
  private final List<ShardSearch> searches = new ArrayList<>();

  /** For a request's first flat shard, its second, and so on. */
  private final List<FilteredScan> flatScans = new ArrayList<>();

  private final List<FilterUpload> flatFilters = new ArrayList<>();

  private final Arena arena;
  private final GraphCache graphs;
  private final GrowingMemory<PinnedMemory> answers;
  private final GrowingMemory<DeviceMemory> answersByShard;
  private final SpilledPools spilled;
  private final GpuQueries queries;
  private Supplier<Work> work = () -> Work.NONE;

  GpuBatch(List<GpuShard> shards, int capacity) {
    Device device = shards.get(0).device();
    stream = new Stream(device);
    arena = new Arena(stream);
    graphs = new GraphCache(stream);
    answers = GrowingMemory.pinned(stream, Integer.BYTES, graphs::clear);
    spilled = new SpilledPools(stream);
    answersByShard = GrowingMemory.onDevice(stream, Long.BYTES, graphs::clear);
    try {
      queries = new GpuQueries(shards, capacity, stream, arena);
      searches.add(new ShardSearch(queries, 0, stream, arena, graphs));
      for (int place = 1; place < shards.size(); place++) {
        otherStreams.add(new Stream(device));
        searches.add(new ShardSearch(queries, place, otherStreams.get(place - 1), arena, graphs));
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public void load(QueryVectors vectors, OwnRow ownRow) {
    queries.load(vectors, ownRow);
  }

  /** A walk that needs more shared memory than the card has is replaced by exact search. */
  @Override
  public Supplier<MergedHits> start(BatchRequest request) {
    Effort effort = request.effort();
    int count = queries.count();
    while (flatScans.size() < request.flat().size()) {
      FilterUpload upload = new FilterUpload(stream);
      flatFilters.add(upload);
      flatScans.add(new FilteredScan(queries, stream, graphs, upload));
    }
    if (!effort.walks()) {
      work = () -> Work.NONE;
      return answer(request, target -> searchShards(request, target));
    }
    if (searches.get(0).canWalk(effort, request.k())) {
      work = () -> sum(search -> search.work(count));
      return answer(request, target -> walk(request, target));
    }
    work = () -> sum(search -> search.scanWork(count));
    BatchRequest exact =
        new BatchRequest(Effort.EXACT, request.k(), request.flat(), request.filters());
    return answer(exact, target -> searchShards(exact, target));
  }

  @Override
  public Work work() {
    return work.get();
  }

  @Override
  public void close() {
    graphs.clear();
    searches.forEach(ShardSearch::close);
    flatScans.forEach(FilteredScan::close);
    flatFilters.forEach(FilterUpload::close);
    spilled.close();
    otherStreams.forEach(Stream::close);
    answersByShard.close();
    answers.close();
    arena.close();
    stream.close();
  }

  private Work sum(Function<ShardSearch, Work> each) {
    return searches.stream().map(each).reduce(Work.NONE, Work::plus);
  }

  /** Queues a walk, as a CUDA graph if it repeats. */
  private void walk(BatchRequest request, long target) {
    List<Shard> flat = request.flat().stream().map(BatchRequest.Flat::shard).toList();
    List<@Nullable Struct> filters = new ArrayList<>();
    for (ShardSearch search : searches) {
      filters.add(search.uploadTests(request.filter(filters.size())));
    }
    for (int i = 0; i < flat.size(); i++) {
      flatFilters.get(i).uploadTests((GpuShard) flat.get(i), request.filter(filters.size()));
      filters.add(flatFilters.get(i).tests());
    }
    if (!request.filters().isEmpty()) {
      otherStreams.forEach(stream::follow);
    }
    graphs.launch(
        new GraphKey(
            queries.count(), queries.ownRow(), request.effort(), request.k(), flat, filters),
        () -> searchShards(request, target));
  }

  /** Queues the search of the shard at a place, given where the first shard's hits are. */
  private void searchShard(BatchRequest request, int place, long first, long to) {
    boolean walks = request.effort().walks();
    int flat = place - searches.size();
    if (flat >= 0) {
      GpuShard shard = (GpuShard) request.flat().get(flat).shard();
      if (walks) {
        flatScans.get(flat).launchBelow(shard, first, request.k(), to);
      } else {
        flatScans
            .get(flat)
            .launch(shard, queries.structForFlat(), request.filter(place), request.k(), to);
      }
    } else if (walks) {
      searches.get(place).walk(request.effort(), request.k(), to);
    } else {
      searches.get(place).scan(request.effort(), request.filter(place), request.k(), to);
    }
  }

  /**
   * Has the launches write to an address: the merged candidates, those of each further flat shard,
   * and then the merged ones' shards.
   */
  private Supplier<MergedHits> answer(BatchRequest request, LongConsumer launches) {
    int k = request.k();
    int hits = Math.multiplyExact(queries.count(), k);
    if (hits == 0) {
      return () -> new MergedHits(LongBuffer.allocate(0), null, k);
    }
    int merged = mergedShards(request);
    int lists = Math.max(1, request.flat().size());
    PinnedMemory target =
        answers.atLeast(Math.multiplyExact(hits, 2 * lists + (merged == 1 ? 0 : 1)));
    try {
      launches.accept(target.address());
    } catch (RuntimeException | Error e) {
      // The next search waits for the first stream only, and reuses the memory that these write.
      otherStreams.forEach(Stream::drain);
      throw e;
    }
    return () -> {
      stream.await();
      List<MergedHits> groups = new ArrayList<>(lists);
      for (int list = 0; list < lists; list++) {
        groups.add(
            new MergedHits(
                target.buffer().asLongBuffer().slice(list * hits, hits),
                list > 0 || merged == 1
                    ? null
                    : target.buffer().asIntBuffer().slice(2 * lists * hits, hits),
                k));
      }
      return lists == 1 ? groups.get(0) : MergedHits.withFlat(groups, merged, request.flat());
    };
  }

  private int mergedShards(BatchRequest request) {
    return searches.size() + Math.min(1, request.flat().size());
  }

  private void searchShards(BatchRequest request, long target) {
    queries.prepare();
    if (!request.effort().exact()) {
      queries.sketch();
    }
    int merged = mergedShards(request);
    if (merged == 1) {
      searchShard(request, 0, target, target);
      return;
    }
    int k = request.k();
    int hits = queries.count() * k;
    long bytes = (long) hits * Long.BYTES;
    DeviceMemory byShard = answersByShard.atLeast(Math.multiplyExact(hits, merged));
    otherStreams.forEach(other -> other.follow(stream));
    for (int place = 0; place < merged; place++) {
      searchShard(request, place, byShard.address(), byShard.address() + place * bytes);
    }
    int lists = 1;
    for (; lists < request.flat().size(); lists++) {
      searchShard(request, searches.size() + lists, byShard.address(), target + lists * bytes);
    }
    otherStreams.forEach(stream::follow);
    Shape perQuery = SearchKernels.withPool(queries.count(), k, 0);
    stream.launch(
        "merge_shards",
        perQuery,
        byShard,
        merged,
        k,
        spilled.address(perQuery, k),
        target,
        target + lists * bytes);
  }
}
