package io.octex.gpu;

import io.octex.gpu.cuda.Arena;
import io.octex.gpu.cuda.Device;
import io.octex.gpu.cuda.DeviceMemory;
import io.octex.gpu.cuda.PinnedMemory;
import io.octex.gpu.cuda.Shape;
import io.octex.gpu.cuda.Stream;
import io.octex.lattice.engine.Batch.OwnRow;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.MergedHits;
import io.octex.lattice.engine.QueryVectors;
import io.octex.lattice.engine.SearchRequest;
import io.octex.lattice.engine.ShardBatch;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * Queries for some shards of one device. They are uploaded, prepared and sketched once; then each
 * shard searches on a stream of its own, and a kernel merges their hits. A walk is one CUDA graph
 * from the users' vectors to sorted hits, which the blocks write straight into host memory.
 */
final class GpuBatch implements ShardBatch {
  private record GraphKey(int count, OwnRow ownRow, Effort effort, int k) {}

  /**
   * Queues the search of the shard at a place, given where the first shard leaves its candidates,
   * and where this one does.
   */
  private interface Launch {
    void queue(int place, long firstAnswers, long answers);
  }

  /** The first shard's stream, which also searches flat ones and does all that the shards share. */
  private final Stream stream;

  private final List<Stream> otherStreams = new ArrayList<>();
  private final List<ShardSearch> searches = new ArrayList<>();
  private final Arena arena;
  private final GraphCache graphs;
  private final GrowingMemory<PinnedMemory> answers;
  private final GrowingMemory<DeviceMemory> answersByShard;
  private final GpuQueries queries;
  private Supplier<Work> work = () -> Work.NONE;

  GpuBatch(List<GpuShard> shards, int capacity) {
    Device device = shards.get(0).device();
    stream = new Stream(device);
    arena = new Arena(stream);
    graphs = new GraphCache(stream);
    int answerBytes = Long.BYTES + (shards.size() == 1 ? 0 : Integer.BYTES);
    answers =
        new GrowingMemory<>(
            stream, (memory, count) -> memory.pin(count, answerBytes), graphs::clear);
    answersByShard = GrowingMemory.onDevice(stream, Long.BYTES, graphs::clear);
    try {
      queries = new GpuQueries(shards, capacity, stream, arena);
      searches.add(new ShardSearch(queries, 0, stream, arena, graphs));
      for (int place = 1; place < shards.size(); place++) {
        if (!shards.get(place).isFlat()) {
          otherStreams.add(new Stream(device));
        }
        Stream own =
            shards.get(place).isFlat() ? stream : otherStreams.get(otherStreams.size() - 1);
        searches.add(new ShardSearch(queries, place, own, arena, graphs));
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
  public Supplier<MergedHits> start(SearchRequest request) {
    Effort effort = request.effort();
    int count = queries.count();
    if (searches.get(0).canWalk(effort, request.k())) {
      work = () -> sum(search -> search.work(count));
      return walk(effort, request.k());
    }
    boolean replaced = !effort.exact() && !searches.get(0).isFlat();
    work = () -> replaced ? sum(search -> search.scanWork(count)) : Work.NONE;
    return scan(request);
  }

  @Override
  public Work work() {
    return work.get();
  }

  @Override
  public void close() {
    graphs.clear();
    searches.forEach(ShardSearch::close);
    otherStreams.forEach(Stream::close);
    answersByShard.close();
    answers.close();
    arena.close();
    stream.close();
  }

  private Work sum(Function<ShardSearch, Work> each) {
    return searches.stream().map(each).reduce(Work.NONE, Work::plus);
  }

  private Supplier<MergedHits> walk(Effort effort, int k) {
    return answer(
        k,
        target -> {
          Runnable launches =
              () -> {
                queries.prepare();
                queries.sketch();
                searchShards(
                    k,
                    target,
                    (place, first, to) -> {
                      if (searches.get(place).isFlat()) {
                        searches.get(place).scanBelow(first, k, to);
                      } else {
                        searches.get(place).walk(effort, k, to);
                      }
                    });
              };
          graphs.launch(new GraphKey(queries.count(), queries.ownRow(), effort, k), launches);
        });
  }

  private Supplier<MergedHits> scan(SearchRequest request) {
    int k = request.k();

    return answer(
        k,
        target -> {
          queries.prepare();
          searchShards(
              k,
              target,
              (place, first, to) -> searches.get(place).scan(request.filter(place), k, to));
        });
  }

  /** Has the launches write all candidates to an address, and after them their shards. */
  private Supplier<MergedHits> answer(int k, LongConsumer launches) {
    int hits = Math.multiplyExact(queries.count(), k);
    if (hits == 0) {
      return () -> new MergedHits(LongBuffer.allocate(0), null, k);
    }
    PinnedMemory target = answers.atLeast(hits);
    launches.accept(target.address());
    return () -> {
      stream.await();
      return new MergedHits(
          target.buffer().asLongBuffer().limit(hits),
          searches.size() == 1
              ? null
              : target.buffer().position(hits * Long.BYTES).asIntBuffer().limit(hits),
          k);
    };
  }

  private void searchShards(int k, long target, Launch launch) {
    if (searches.size() == 1) {
      launch.queue(0, target, target);
      return;
    }
    int hits = queries.count() * k;
    long bytes = (long) hits * Long.BYTES;
    DeviceMemory byShard = answersByShard.atLeast(Math.multiplyExact(hits, searches.size()));
    otherStreams.forEach(other -> other.follow(stream));
    for (int place = 0; place < searches.size(); place++) {
      launch.queue(place, byShard.address(), byShard.address() + place * bytes);
    }
    otherStreams.forEach(stream::follow);
    stream.launch(
        "merge_shards",
        Shape.of(queries.count(), SearchKernels.THREADS)
            .withSharedBytes(k * (Long.BYTES + Integer.BYTES)),
        byShard,
        searches.size(),
        k,
        target,
        target + bytes);
  }
}
