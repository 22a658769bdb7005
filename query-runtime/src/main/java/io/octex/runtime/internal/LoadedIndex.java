package io.octex.runtime.internal;

import io.octex.format.Manifest;
import io.octex.format.history.Version;
import io.octex.lattice.data.Ids;
import io.octex.lattice.engine.Footprint;
import io.octex.lattice.engine.VectorPlace;
import io.octex.lattice.model.Model;
import io.octex.lattice.model.VectorFormat;
import io.octex.runtime.OpenOptions;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** One version of an index in its engines' memory. Safe for many threads; not users' API. */
public final class LoadedIndex implements AutoCloseable {
  /** Small batches let the host's work on some overlap the GPU's work on others. */
  private static final int GPU_SPLIT = 512;

  /** Enough queries to pay for a scan of the rows, and few enough to keep it short. */
  private static final int GPU_AUDIT_ROUND = 256;

  private static final int CPU_AUDIT_ROUND = 64;

  private final Manifest manifest;
  private final Model model;
  private final Engines engines;
  private final String hardware;
  private final List<RowIds> ids;
  private final Replicas replicas;
  private final Lanes lanes;
  private final Lanes auditLanes;
  private final int laneCount;
  private final Holds holds = new Holds();
  private long gpuBytes;

  private LoadedIndex(Manifest manifest, Model model, Engines engines, OpenOptions options)
      throws IOException {
    this.manifest = manifest;
    this.model = model;
    this.engines = engines;
    hardware = engines.all().get(0).description(); // Once, so that a status needs no driver call.
    ids =
        IntStream.range(0, manifest.shards().size())
            .filter(shard -> shard % options.shardGroups() == options.shardGroup())
            .mapToObj(
                shard -> new RowIds(shard, manifest.idType(), manifest.shards().get(shard).rows()))
            .toList();
    replicas = new Replicas(manifest, model, ids, engines, options);
    laneCount =
        engines.onGpu()
            ? Footprint.GPU_BATCHES * replicas.placement().replicas().size()
            : options.threads();
    FilteredSearch search = new FilteredSearch(manifest, model, ids.size());
    lanes =
        new Lanes(
            Footprint.BATCH_QUERIES,
            (lane, queries, goal) -> {
              engines.countBatch(queries.size());
              search.run(lane, queries, goal);
            });
    auditLanes = new Lanes(Footprint.BATCH_QUERIES, search::run);
  }

  public static LoadedIndex load(Version version, Engines engines, OpenOptions options)
      throws IOException {
    LoadedIndex index =
        new LoadedIndex(
            version.manifest(), version.files().readModel(version.manifest()), engines, options);
    try {
      long free = engines.freeBytes();
      index.replicas.load(version.files());
      for (int lane = 0; lane < index.laneCount; lane++) {
        index.lanes.add(index.replicas.newLane(lane, Footprint.BATCH_QUERIES));
      }
      index.auditLanes.add(index.replicas.newLane(index.laneCount, Footprint.BATCH_QUERIES));
      index.gpuBytes = free - engines.freeBytes();
      return index;
    } catch (IOException | RuntimeException | Error e) {
      index.close();
      throw e;
    }
  }

  public Manifest manifest() {
    return manifest;
  }

  public VectorFormat format() {
    return model.format();
  }

  public List<RowIds> ids() {
    return ids;
  }

  /** How many of these ids, which have the index's type, no loaded shard holds. */
  public int countAbsent(Ids wanted) {
    BitSet held = new BitSet();
    ids.forEach(shard -> shard.held(wanted).forEach(held::set));
    return wanted.size() - held.cardinality();
  }

  public BitSet shardNumbers() {
    return ids.stream().mapToInt(RowIds::shard).collect(BitSet::new, BitSet::set, BitSet::or);
  }

  /** What the version took of its GPUs when it was loaded or, on the heap, what it should take. */
  public long engineBytes() {
    return engines.onGpu() ? gpuBytes : replicas.placement().engineBytes();
  }

  /** The engine, its hardware and what lies where, for people. */
  public String placement() {
    Placement placement = replicas.placement();
    int count = engines.all().size();
    return hardware
        + (count == 1
            ? ""
            : (placement.replicas().size() > 1 ? ", replicated on " : ", spread over ")
                + count
                + " GPUs")
        + (placement.vectors() == VectorPlace.HOST ? ", with full vectors in host memory" : "");
  }

  /** Keeps the version loaded until {@link #release}, unless it is closing. */
  public boolean retain() {
    return holds.take();
  }

  public void release() {
    holds.release();
  }

  /**
   * On a GPU, a large request runs on several lanes at once. The CPU engine spreads a batch itself.
   */
  public Found search(List<float[]> vectors, Goal goal) {
    return search(vectors, goal, lanes, engines.onGpu() ? laneCount : 1);
  }

  /** Searches on a lane of its own, so that no user's query waits for an audit. */
  public Found searchAside(List<float[]> vectors, Goal goal) {
    return search(vectors, goal, auditLanes, 1);
  }

  /** How many queries an audit in the background takes at once. */
  public int auditRound() {
    return engines.onGpu() ? GPU_AUDIT_ROUND : CPU_AUDIT_ROUND;
  }

  /** Waits for the searches that hold it. */
  @Override
  public void close() {
    holds.retire();
    lanes.close();
    auditLanes.close();
    replicas.close();
  }

  private Found search(List<float[]> vectors, Goal goal, Lanes among, int threads) {
    Found found = new Found(manifest.idType(), vectors.size(), goal.mask().hits(goal.k()));
    new Request(vectors, format(), found)
        .forEachBatch(
            engines.onGpu() ? GPU_SPLIT : Footprint.BATCH_QUERIES,
            threads,
            queries -> {
              if (found.perQuery() > 0) {
                among.search(queries, goal);
              }
            });
    return found;
  }

  Lane newLane(int capacity) {
    return replicas.newLane(0, capacity);
  }
}
