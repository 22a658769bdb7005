package io.octex.gpu;

import io.octex.gpu.cuda.Arena;
import io.octex.gpu.cuda.DeviceMemory;

/**
 * Neighbor rows to walk on, for a shard's first {@code rows}.
 *
 * @param firstRows how many of the shard's first rows a walk may start from
 */
record GpuGraph(DeviceMemory neighbors, int rows, int rowLength, int firstRows) {
  /** Room for as many neighbor rows again. */
  DeviceMemory allocateLike(Arena arena) {
    return arena.allocate(rows, Integer.BYTES * rowLength);
  }
}
