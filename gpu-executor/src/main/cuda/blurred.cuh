// New neighbor rows for the rows that sketches cannot tell apart. The counterpart of
// BlurredRows.java.
#pragma once
#include "neighbors.cuh"

// Leaves the blurred rows unfilled and the others filled, and counts the blurred.
KERNEL find_blurred(Sketches sketches, Linking linking, u64* count) {
  u32 row = thread_index();
  if (row >= linking.rows) return;
  int near = 0;
  for (int i = 0; i < linking.row_length; i++) {
    u32 entry = linking.neighbors_of(row)[i];
    near += entry != NO_ROW &&
            stored_distance(sketches.at(row), sketches.at(entry), sketches) < sketches.blur;
  }
  bool blurred = 2 * near > linking.row_length;
  linking.filled[row] = blurred ? 0 : linking.row_length;
  if (blurred) atomicAdd(count, 1);
}

// A block for each row and a thread for each entry: a blurred row's forward neighbors are its
// nearest.
KERNEL take_nearest(const u8* filled, u32 first_row, const Candidate* pools, int size,
                    u32* forward) {
  size_t row = first_row + blockIdx.x;
  forward[row * blockDim.x + threadIdx.x] =
      filled[row] ? NO_ROW : (u32)pools[(size_t)blockIdx.x * size + threadIdx.x];
}
