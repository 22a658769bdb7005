package io.octex.runtime.internal;

import io.octex.lattice.data.Hits;
import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.MergedHits;
import java.util.List;
import java.util.stream.IntStream;

/** One batch of queries that stays beside the shards, for a benchmark. For one thread. */
public final class ResidentQueries implements AutoCloseable {
  private final LoadedIndex index;
  private final List<float[]> vectors;
  private final Mask everything;
  private final Lane lane;

  public ResidentQueries(LoadedIndex index, List<float[]> vectors) {
    this.index = index;
    this.vectors = vectors;
    everything = new Mask(index.ids(), null, List.of());
    List<Query> queries =
        new Request(vectors, index.format(), new Found(index.manifest().idType(), 0, 0))
            .queries(0, vectors.size());
    lane = index.newLane(vectors.size());
    lane.load(queries);
  }

  public int count() {
    return vectors.size();
  }

  /** Searches every shard and merges. The hits are in host memory until the next search. */
  public MergedHits search(Effort effort, int k) {
    return lane.search(effort, k);
  }

  /** Searches, and turns the rows into users' ids. */
  public Hits hits(Effort effort, int k) {
    Found found = new Found(index.manifest().idType(), count(), everything.hits(k));
    lane.resolve(
        IntStream.range(0, count()).mapToObj(i -> new Query(vectors.get(i), found, i)).toList(),
        search(effort, k),
        everything);
    return found.hits();
  }

  /** What the last search did, over all shards. */
  public Batch.Work work() {
    return lane.work();
  }

  @Override
  public void close() {
    lane.close();
  }
}
