package io.octex.runtime.segment;

import io.octex.format.Manifest;
import io.octex.format.history.Version;
import io.octex.lattice.data.IdType;
import io.octex.lattice.engine.Engine;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.VectorPlace;
import io.octex.lattice.model.Model;
import io.octex.runtime.filter.ShardIds;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Rows that are loaded and freed together and never change: one shard, on each engine that holds
 * it, with its ids. Safe for many threads.
 */
final class Segment {
  private final ShardIds ids;
  private final List<Shard> replicas;
  private final ReferenceCount references = new ReferenceCount();

  /** Takes over the replicas. The caller has the first reference. */
  Segment(ShardIds ids, List<Shard> replicas) {
    this.ids = ids;
    this.replicas = replicas;
  }

  /** Reads a build's shard onto each of some engines. */
  static Segment load(
      Version version, Model model, int number, List<Engine> engines, VectorPlace vectors)
      throws IOException {
    Manifest.ShardFiles stored = version.manifest().shards().get(number);
    IdType idType = version.manifest().idType();
    ShardIds ids = new ShardIds(number, idType, stored.rows());
    List<Shard> replicas = new ArrayList<>();
    try {
      for (Engine engine : engines) {
        Shard shard = engine.newShard(model, stored.rows(), vectors);
        replicas.add(shard);
        if (replicas.size() == 1) {
          version.files().readShard(stored, shard, idType, ids::append);
        } else {
          version.files().readShard(stored, shard);
        }
      }
      return new Segment(ids, replicas);
    } catch (IOException | RuntimeException | Error e) {
      replicas.forEach(Shard::close);
      throw e;
    }
  }

  ShardIds ids() {
    return ids;
  }

  Shard replica(int number) {
    return replicas.get(number);
  }

  void retain() {
    if (!references.retain()) {
      throw new IllegalStateException("shard " + ids.shard() + " is no longer loaded");
    }
  }

  /** The last release frees the engines' memory. */
  void release() {
    if (references.release()) {
      replicas.forEach(Shard::close);
    }
  }
}
