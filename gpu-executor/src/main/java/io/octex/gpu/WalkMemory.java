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

  /** The faster layout if it takes no more than so many bytes, and else the smallest. */
  static WalkMemory of(Effort effort, int k, int queryBytes, int mostBytes) {
    int room = Math.max(k, effort.pool() + effort.pool() / CHUNK * SPARE_PLACES);
    WalkMemory roomy = new WalkMemory(effort, room, VISITED_BITS, queryBytes);
    return roomy.bytes() <= mostBytes
        ? roomy
        : new WalkMemory(effort, Math.max(k, effort.pool()), VISITED_BITS - 1, queryBytes);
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
