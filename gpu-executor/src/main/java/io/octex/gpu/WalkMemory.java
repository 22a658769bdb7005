package io.octex.gpu;

import static io.octex.gpu.SearchKernels.CHUNK;

import io.octex.gpu.cuda.Struct;
import io.octex.lattice.engine.Effort;

/**
 * How a walk lays out its shared memory. That changes its speed, and never its hits.
 *
 * @param room the places of its pool
 * @param visitedBits the size of its set of visited rows, as a power of two
 * @param queryBytes those of the staged query
 */
record WalkMemory(Effort effort, int room, int visitedBits, int queryBytes) {
  /**
   * A large pool's waves have several chunks, whose newcomers wait for one merge. It gets so many
   * spare places for each chunk of its size.
   */
  private static final int SPARE_PLACES = 128;

  /** With half as many slots, about 6% more rows are scored twice. */
  private static final int VISITED_BITS = 11;

  /**
   * Shared memory is taken from the L1 cache, which holds the sketches that are on their way. Eight
   * blocks of up to this size leave an H100's multiprocessor 60 KiB of it, and larger ones only 28.
   */
  private static final int CACHE_SPARING_BYTES = 22_800;

  /**
   * The fastest layout that takes no more than so many bytes, or else the smallest.
   *
   * @param cheapRows whether to score a row twice costs less than to lose half of the cache
   */
  static WalkMemory of(Effort effort, int k, int queryBytes, int mostBytes, boolean cheapRows) {
    int room = Math.max(k, effort.pool() + effort.pool() / CHUNK * SPARE_PLACES);
    WalkMemory roomy = new WalkMemory(effort, room, VISITED_BITS, queryBytes);
    WalkMemory smallest =
        new WalkMemory(effort, Math.max(k, effort.pool()), VISITED_BITS - 1, queryBytes);
    boolean sparesCache =
        cheapRows && roomy.bytes() > CACHE_SPARING_BYTES && smallest.bytes() <= CACHE_SPARING_BYTES;
    return sparesCache || roomy.bytes() > mostBytes ? smallest : roomy;
  }

  /** A walk on sketches stages the query only for its rerank, in the room of its own sets. */
  int bytes() {
    int sets = Integer.BYTES * ((1 << visitedBits) + (1 << enteredBits()) + effort.widestWave());
    return SearchKernels.poolBytes(room)
        + (effort.fullVectors() ? queryBytes + sets : Math.max(queryBytes, sets));
  }

  Struct struct() {
    return Struct.of(room, visitedBits, enteredBits());
  }

  /** The least power of two that the pool's room and a chunk fill to no more than seven eighths. */
  private int enteredBits() {
    return Integer.SIZE - Integer.numberOfLeadingZeros((room + CHUNK) * 8 / 7 - 1);
  }
}
