package io.octex.lattice.engine;

import java.nio.LongBuffer;

/**
 * A batch beside one shard. Answers are {@link Candidates}, the same number for each query, in a
 * buffer that the next call overwrites.
 */
public interface ShardBatch extends Batch {

  default LongBuffer search(Effort effort, int k) {
    return start(new SearchRequest(effort, k)).get().candidates();
  }
}
