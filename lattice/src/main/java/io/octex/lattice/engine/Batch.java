package io.octex.lattice.engine;

import io.octex.lattice.data.Metric;
import java.nio.LongBuffer;
import java.util.List;
import java.util.function.Supplier;

/**
 * Queries that are resident beside one shard, to be searched any number of times. Answers are
 * {@link Candidates}, the same number for each query, in a buffer that the next call overwrites. A
 * batch is for one thread at a time; several may search one shard at once.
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
   * @param rowsScored the sketches read, which depends on how much an engine remembers
   */
  record Work(long expansions, long rowsScored) {}

  /** Replaces the queries with users' vectors, which must not change until the next load. */
  void load(QueryVectors queries, OwnRow ownRow);

  default void load(List<float[]> queries, OwnRow ownRow) {
    load(QueryVectors.of(queries), ownRow);
  }

  /**
   * Has walks pass over these ascending rows of each query, until the next load. Exact search still
   * sees them.
   */
  void hide(int[][] rows);

  /** Starts to find the best {@code k} of each query. The supplier waits for them. */
  Supplier<LongBuffer> start(Effort effort, int k);

  /** Starts an exact search among ascending rows, whose array must never change. */
  Supplier<LongBuffer> startAmong(int[] rows, int k);

  default LongBuffer search(Effort effort, int k) {
    return start(effort, k).get();
  }

  /** The exact best {@code k} of each query by Euclidean distance, whatever the index's metric. */
  LongBuffer searchEuclidean(int k);

  /** The pool of each query after its last wave, with the distances that it walked by. */
  LongBuffer walk(Effort effort);

  /** What the last search or walk did, over all its queries. */
  Work work();

  @Override
  void close();
}
