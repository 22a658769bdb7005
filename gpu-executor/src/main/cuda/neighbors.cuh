// From the pools of a self-search to neighbor rows. The counterpart of ForwardNeighbors.java and
// ReverseEdges.java.
#pragma once
#include "sketches.cuh"

// As in ForwardNeighbors.java.
constexpr int DETOUR_RANKS = 32;

// A block for each row and a thread for each place in its pool. Shared memory holds the pool's
// sketches, and then their order.
KERNEL order_by_detours(Sketches sketches, u32 first_row, const Candidate* pools, int row_length,
                        u32* forward) {
  int size = blockDim.x, rank = threadIdx.x;
  const Candidate* pool = pools + (size_t)blockIdx.x * size;
  StagedSketches staged(sketches, sketch_memory, [&](int place) { return (u32)pool[place]; });
  u32* order = staged.memory_after();
  __syncthreads();

  u32 own = first_row + blockIdx.x, row = (u32)pool[rank], detours = 0;
  const uint4* neighbor = staged.at(rank);
  u32 direct = stored_distance(neighbor, sketches.at(own), sketches);
  for (int nearer = 0; nearer < min(rank, DETOUR_RANKS); nearer++) {
    detours += stored_distance(neighbor, staged.at(nearer), sketches) < direct;
  }
  order[rank] = (row == NO_ROW ? size : detours) * size + rank;
  __syncthreads();

  int place = 0;
  for (int other = 0; other < size; other++) place += order[other] < order[rank];
  if (place < row_length) forward[(size_t)own * row_length + place] = row;
}

// Neighbor rows under construction. The first filled[row] entries of a row are final, and the
// others are NO_ROW except during append_reverse.
struct Linking {
  const u32* forward;
  u32* neighbors;
  u8* filled;
  u32 rows;
  int row_length;

  STEP const u32* forward_of(u32 row) const { return forward + (size_t)row * row_length; }
  STEP u32* neighbors_of(u32 row) const { return neighbors + (size_t)row * row_length; }
};

STEP bool contains(const u32* entries, int count, u32 entry) {
  bool found = false;
  for (int i = 0; i < count; i++) found |= entries[i] == entry;
  return found;
}

KERNEL clear_unfilled(Linking linking) {
  u32 row = thread_index();
  if (row >= linking.rows) return;
  for (int i = linking.filled[row]; i < linking.row_length; i++)
    linking.neighbors_of(row)[i] = NO_ROW;
}

KERNEL append_forward(Linking linking, int first_rank, int end_rank) {
  u32 row = thread_index();
  if (row >= linking.rows) return;
  u32* entries = linking.neighbors_of(row);
  int before = linking.filled[row], filled = before;
  for (int rank = first_rank; rank < end_rank && filled < linking.row_length; rank++) {
    u32 entry = linking.forward_of(row)[rank];
    if (entry != NO_ROW && !contains(entries, before, entry)) entries[filled++] = entry;
  }
  linking.filled[row] = filled;
}

// Under inner product a much shorter row is no answer to a query that its neighbor answers.
STEP bool is_long_enough(const float* lengths, u32 row, u32 neighbor) {
  constexpr float MIN_LENGTH_SHARE = 0.75f;
  return !lengths || lengths[row] >= MIN_LENGTH_SHARE * lengths[neighbor];
}

// Each row enters the row of its forward neighbor of this rank. Every slot keeps the lower of what
// it holds and what arrives, and passes on the higher, so the free slots end up with the lowest
// rows in order, however the threads interleave.
KERNEL append_reverse(Linking linking, const float* lengths, int rank) {
  u32 entry = thread_index();
  if (entry >= linking.rows) return;
  u32 row = linking.forward_of(entry)[rank];
  if (row == NO_ROW || !is_long_enough(lengths, entry, row)) return;
  int filled = linking.filled[row];
  u32* entries = linking.neighbors_of(row);
  if (filled == linking.row_length || contains(entries, filled, entry)) return;
  for (int i = filled; i < linking.row_length && entry != NO_ROW; i++) {
    entry = max(entry, atomicMin(entries + i, entry));
  }
}

// Makes final what append_reverse added.
KERNEL count_filled(Linking linking) {
  u32 row = thread_index();
  if (row >= linking.rows) return;
  int filled = linking.filled[row];
  while (filled < linking.row_length && linking.neighbors_of(row)[filled] != NO_ROW) filled++;
  linking.filled[row] = filled;
}
