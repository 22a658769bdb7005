package io.octex.lattice.engine;

import io.octex.lattice.data.Metric;
import java.nio.LongBuffer;
import java.util.List;
import java.util.function.Supplier;

/**
 * Queries that are resident beside some shards of one index, to be searched any number of times. A
 * batch is for one thread at a time; several may search a shard at once. It is closed before its
 * shards.
 */
public interface Batch extends AutoCloseable {
  /** What a search does with the row that holds the query's own vector, if there is one. */
  enum OwnRow {
    /** It is always among the hits, under the metrics by which it is the nearest. */
    FOUND,
    /** The search runs as if it were not there. */
    HIDDEN;

    /** Under inner product a query's own row need not be among its hits. */
    public boolean matters(Metric metric) {
      return this == HIDDEN || metric != Metric.IP;
    }
  }

  /**
   * What walks did.
   *
   * @param expansions the neighbor rows read, which is the same on every engine
   * @param reranked the rows that got an exact distance after a walk, which is the same too
   * @param rowsScored the sketches read, which depends on how much an engine remembers
   */
  record Work(long expansions, long reranked, long rowsScored) {
    public static final Work NONE = new Work(0, 0, 0);

    public Work plus(Work other) {
      return new Work(
          expansions + other.expansions, reranked + other.reranked, rowsScored + other.rowsScored);
    }
  }

  /** Replaces the queries with users' vectors, which must not change until the next load. */
  void load(QueryVectors queries, OwnRow ownRow);

  default void load(List<float[]> queries, OwnRow ownRow) {
    load(QueryVectors.of(queries), ownRow);
  }

  /**
   * Starts a search of every shard. The supplier waits for the hits, which the next search
   * overwrites.
   */
  Supplier<MergedHits> start(BatchRequest request);

  /** The {@link Candidates} of a search of one shard, k for each query. */
  default LongBuffer search(Effort effort, int k) {
    return start(new BatchRequest(effort, k)).get().candidates();
  }

  /** What the last search or walk did, over all its queries. */
  Work work();

  @Override
  void close();
}
