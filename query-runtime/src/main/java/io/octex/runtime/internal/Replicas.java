package io.octex.runtime.internal;

import io.octex.format.Manifest;
import io.octex.format.tables.BuildFiles;
import io.octex.lattice.engine.Footprint;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.VectorPlace;
import io.octex.lattice.model.Model;
import io.octex.runtime.OpenOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A version's shards on their engines: spread over them, or whole on each. */
final class Replicas implements AutoCloseable {
  /** What an exact search with a large k adds to a lane. */
  private static final long EXACT_SCRATCH_BYTES = 64 << 20;

  private final Manifest manifest;
  private final Model model;
  private final List<RowIds> ids;
  private final Engines engines;
  private final Placement placement;
  private final List<List<Shard>> replicas = new ArrayList<>();

  /** Places the shards that these ids are for, and loads nothing yet. */
  Replicas(Manifest manifest, Model model, List<RowIds> ids, Engines engines, OpenOptions options)
      throws IOException {
    this.manifest = manifest;
    this.model = model;
    this.ids = ids;
    this.engines = engines;
    placement = place(options);
  }

  Placement placement() {
    return placement;
  }

  /** Reads every replica, and the ids with the first. */
  void load(BuildFiles files) throws IOException {
    for (int[] engineOfShard : placement.replicas()) {
      boolean first = replicas.isEmpty();
      List<Shard> replica = new ArrayList<>();
      replicas.add(replica);
      for (RowIds rowIds : ids) {
        Shard shard =
            engines
                .all()
                .get(engineOfShard[replica.size()])
                .newShard(model, rowIds.rows(), placement.vectors());
        replica.add(shard);
        Manifest.ShardFiles stored = manifest.shards().get(rowIds.shard());
        if (first) {
          files.readShard(stored, shard, manifest.idType(), rowIds::append);
        } else {
          files.readShard(stored, shard);
        }
      }
    }
  }

  /** Lanes with consecutive numbers are on different replicas, so that the load spreads. */
  Lane newLane(int number, int capacity) {
    return new Lane(replicas.get(number % replicas.size()), ids, model.format(), capacity);
  }

  @Override
  public void close() {
    replicas.forEach(replica -> replica.forEach(Shard::close));
    replicas.clear();
  }

  private Placement place(OpenOptions options) throws IOException {
    List<Placement.Need> needs =
        ids.stream().map(shard -> need(manifest.shards().get(shard.shard()))).toList();
    List<VectorPlace> places =
        switch (engines.onGpu() ? options.vectors() : OpenOptions.Vectors.GPU) {
          case AUTO -> List.of(VectorPlace.ENGINE, VectorPlace.HOST);
          case GPU -> List.of(VectorPlace.ENGINE);
          case HOST -> List.of(VectorPlace.HOST);
        };
    long bytes = needs.stream().mapToLong(need -> need.held(VectorPlace.ENGINE)).sum();
    if (!engines.onGpu() && bytes > engines.all().get(0).freeBytes()) {
      System.gc(); // The version before the last may still count as used.
    }
    return Placement.of(
        needs,
        engines.all().stream()
            .mapToLong(engine -> Math.min(options.memoryLimit(), engine.freeBytes()))
            .toArray(),
        places,
        Placement.pinnableBytes());
  }

  private Placement.Need need(Manifest.ShardFiles files) {
    Footprint footprint = Footprint.of(model, files.rows());
    return new Placement.Need(
        footprint.vectors(),
        footprint.tables() + files.lists().bytes(),
        engines.onGpu()
            ? footprint.batches() + (Footprint.GPU_BATCHES + 1) * EXACT_SCRATCH_BYTES
            : 0);
  }
}
