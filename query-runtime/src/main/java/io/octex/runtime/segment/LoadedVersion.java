package io.octex.runtime.segment;

import io.octex.format.Manifest;
import io.octex.format.changes.Changes;
import io.octex.format.history.Version;
import io.octex.lattice.column.Column;
import io.octex.lattice.engine.Engine;
import io.octex.lattice.model.Model;
import io.octex.lattice.model.VectorFormat;
import io.octex.runtime.column.ColumnTable;
import io.octex.runtime.filter.ShardIds;
import io.octex.runtime.placement.Engines;
import io.octex.runtime.placement.Placement;
import io.octex.runtime.search.Dispatcher;
import io.octex.runtime.search.SearchCounters;
import io.octex.runtime.search.SearchedShards;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/**
 * One version of an index in its engines' memory: a reference to each of its segments, and the
 * searchers over them. There is a segment for each built shard, and then at most one with the
 * upserted rows. Safe for many threads.
 */
public final class LoadedVersion implements AutoCloseable {
  private final Engines engines;
  private final Placement placement;
  private final SearchCounters counters;
  private final List<Segment> segments;
  private final SearchedShards shards;
  private final ColumnTable columns;
  private final Dispatcher dispatcher;

  /** Kept, so that a status needs no call of the GPU's driver. */
  private final String description;

  /** One for the owner, and one for each call under way. */
  private final ReferenceCount references = new ReferenceCount();

  private final AtomicBoolean closed = new AtomicBoolean();

  /** What the built shards and the searchers took. */
  private long gpuBytes;

  /** The caller holds a reference to each segment, and this version adds its own. */
  LoadedVersion(
      Manifest manifest,
      Model model,
      List<Segment> segments,
      Engines engines,
      Placement placement,
      SearchCounters counters) {
    this.engines = engines;
    this.placement = placement;
    this.counters = counters;
    this.segments = List.copyOf(segments);
    description = engines.describe(placement);
    shards =
        new SearchedShards(
            manifest,
            model,
            segments.stream().map(Segment::ids).toList(),
            IntStream.range(0, placement.replicas().size())
                .mapToObj(
                    replica -> segments.stream().map(segment -> segment.replica(replica)).toList())
                .toList());
    columns = new ColumnTable(manifest.columns(), segments.stream().map(Segment::columns).toList());
    dispatcher = new Dispatcher(shards, engines.options(), placement.vectors(), counters);
    segments.forEach(Segment::retain);
  }

  /** Loads the shards that the engines' options name, each as a segment. */
  public static LoadedVersion load(Version version, Engines engines, SearchCounters counters)
      throws IOException {
    Manifest manifest = version.manifest();
    Model model = version.files().readModel(manifest);
    List<Integer> numbers = engines.options().shardsOf(manifest.shards().size());
    Placement placement =
        engines.place(model, numbers.stream().map(manifest.shards()::get).toList());
    List<Column> columns = engines.options().columnsOf(manifest.columns());
    long free = engines.freeBytes();
    List<Segment> segments = new ArrayList<>();
    try {
      for (int number : numbers) {
        List<Engine> holders =
            Arrays.stream(placement.enginesOf(segments.size())).mapToObj(engines::get).toList();
        segments.add(Segment.load(version, model, number, columns, holders, placement.vectors()));
      }
      LoadedVersion loaded =
          new LoadedVersion(manifest, model, segments, engines, placement, counters);
      try {
        loaded.gpuBytes = free - engines.freeBytes();
        return loaded;
      } catch (RuntimeException | Error e) {
        loaded.close();
        throw e;
      }
    } finally {
      segments.forEach(Segment::release);
    }
  }

  /**
   * Another version for the caller to close, which shares the built shards and has these upserted
   * rows in place of any earlier ones. It is this version if neither has any in its shards.
   */
  public LoadedVersion withUpserted(List<Changes.Block> blocks) throws IOException {
    UpsertedRows rows = new UpsertedRows(blocks, manifest(), shardNumbers());
    List<Segment> next = new ArrayList<>(built());
    if (rows.size() == 0) {
      return next.size() == segments.size() ? this : over(next);
    }
    // Beside a built shard, they share its batch.
    List<Engine> holders = Arrays.stream(placement.enginesOf(0)).mapToObj(engines::get).toList();
    Segment upserted =
        rows.load(shards.model(), engines.options().columnsOf(manifest().columns()), holders);
    try {
      upserted.prepareLike(segments.get(0));
      next.add(upserted);
      return over(next);
    } finally {
      upserted.release();
    }
  }

  public Manifest manifest() {
    return shards.manifest();
  }

  public VectorFormat format() {
    return shards.model().format();
  }

  public SearchedShards shards() {
    return shards;
  }

  public ColumnTable columns() {
    return columns;
  }

  /** The stored vector of a position, in the user's space. */
  public float[] vector(int segment, int position) {
    return segments.get(segment).vector(position);
  }

  /**
   * Readies what searches have used of an earlier version, so that the first ones here do not wait
   * for it.
   */
  public void prepareLike(LoadedVersion earlier) {
    earlier.segments.stream()
        .findFirst()
        .ifPresent(used -> segments.forEach(segment -> segment.prepareLike(used)));
  }

  public Dispatcher dispatcher() {
    return dispatcher;
  }

  public boolean onGpu() {
    return engines.options().onGpu();
  }

  /** The ids of the built shards, which come first among the segments. */
  public List<ShardIds> builtIds() {
    return built().stream().map(Segment::ids).toList();
  }

  public BitSet shardNumbers() {
    return builtIds().stream()
        .mapToInt(ShardIds::shard)
        .collect(BitSet::new, BitSet::set, BitSet::or);
  }

  /** What the version took of its GPUs when it was loaded or, on the heap, what it should take. */
  public long engineBytes() {
    long upserted =
        segments.stream()
            .filter(Segment::isUpserted)
            .mapToLong(segment -> segment.ids().ids().size())
            .sum();
    return (onGpu() ? gpuBytes : placement.engineBytes())
        + upserted * format().dimension() * Float.BYTES * placement.replicas().size();
  }

  /** The engine, its hardware and what lies where, for people. */
  public String placement() {
    return description;
  }

  /** Keeps the version loaded until {@link #release}, unless it has been closed. */
  public boolean retain() {
    return !closed.get() && references.retain();
  }

  public void release() {
    references.release();
  }

  /** Whether its owner waits for the calls under way to end, so as to free it. */
  public boolean isClosing() {
    return closed.get();
  }

  /** Whether no call is under way. */
  public boolean isIdle() {
    return references.count() <= 1;
  }

  /**
   * Waits for the calls under way, and frees the memory on this thread so that none of them pays
   * for it.
   */
  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      references.release();
      references.awaitZero();
      dispatcher.close();
      segments.forEach(Segment::release);
    }
  }

  List<Segment> segments() {
    return segments;
  }

  private List<Segment> built() {
    return segments.stream().filter(segment -> !segment.isUpserted()).toList();
  }

  private LoadedVersion over(List<Segment> others) {
    LoadedVersion next =
        new LoadedVersion(manifest(), shards.model(), others, engines, placement, counters);
    next.gpuBytes = gpuBytes;
    return next;
  }
}
