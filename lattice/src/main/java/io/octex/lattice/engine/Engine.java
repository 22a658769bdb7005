package io.octex.lattice.engine;

import io.octex.lattice.model.Model;
import java.util.List;

/**
 * Where shards live and are searched. All engines give the same bytes and the same hits. An engine
 * is safe for many threads, and is closed after all that it made.
 */
public interface Engine extends AutoCloseable {
  /** Names the engine and its hardware, for people. */
  String description();

  /** An empty shard that is to hold {@code rows} distinct vectors. */
  Shard newShard(Model model, int rows, VectorPlace vectorPlace);

  default Shard newShard(Model model, int rows) {
    return newShard(model, rows, VectorPlace.ENGINE);
  }

  /**
   * A <em>flat</em> shard: it has only vectors in this model's space, and is always searched
   * exactly. The engine may read the source until the shard is closed.
   */
  Shard newFlatShard(Model model, int rows, VectorSource vectors);

  /** Room for up to {@code capacity} queries to some of its own shards, which share a model. */
  Batch newBatch(List<Shard> shards, int capacity);

  /** The memory that is left for more shards. */
  long freeBytes();

  @Override
  void close();
}
