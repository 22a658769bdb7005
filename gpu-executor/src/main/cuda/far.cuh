// Edges that lead out of a family of near copies. The counterpart of FarEdges.java.
#pragma once
#include "sketches.cuh"

// As FarSearch.java.
struct FarSearch {
  u32 range_rows, rows;
  int trial;
  float shadow, gap;
};

// Gives each row random neighbors in its range.
KERNEL seed_ranges(FarSearch search, int row_length, u32* neighbors) {
  u32 row = thread_index();
  if (row >= search.rows) return;
  u32 first = row / search.range_rows * search.range_rows;
  u32 length = min(search.range_rows, search.rows - first);
  for (u64 at = (u64)row * row_length; at < (u64)(row + 1) * row_length; at++) {
    neighbors[at] = first + __umulhi(mix(at) >> 32, length);
  }
}

// A row's entries and then its candidates, in shared memory. Each thread has one place.
struct FarChoice {
  const Sketches& sketches;
  const FarSearch& search;
  int entries;
  u32 *rows, *direct, *shadowed;

  // Marks each row that is a near copy of an unmarked one before it, each needless candidate and
  // each empty place.
  STEP void mark_shadowed(const StagedSketches& staged) const {
    int own = threadIdx.x;
    bool mark = rows[own] == NO_ROW || (own >= entries && direct[own] < sketches.blur);
    for (int i = 0; i < entries && own >= entries; i++) mark |= rows[i] == rows[own];
    shadowed[own] = mark;
    for (int i = 0; i < blockDim.x; i++) {
      __syncthreads();
      if (own > i && !mark && !shadowed[i]) {
        u32 between = stored_distance(staged.at(i), staged.at(own), sketches);
        shadowed[own] = mark =
            search.shadow * (float)(between + sketches.blur) < (float)direct[own];
      }
    }
  }

  STEP int count_below(int first, int end, u32 distance) const {
    int count = 0;
    for (int i = first; i < end; i++) count += rows[i] != NO_ROW && direct[i] < distance;
    return count;
  }

  // The entries that are blurred or lie before a gap. Each thread tries the gap before its own row.
  STEP int count_siblings() const {
    __shared__ int siblings;
    if (threadIdx.x == 0) siblings = count_below(0, entries, sketches.blur);
    __syncthreads();
    u32 own = direct[threadIdx.x], last = 0;
    for (int i = 0; i < blockDim.x; i++) {
      if (rows[i] != NO_ROW && direct[i] < own) last = max(last, direct[i]);
    }
    if (rows[threadIdx.x] != NO_ROW && search.gap * (float)(last + sketches.blur) < (float)own) {
      int before = count_below(0, entries, own);
      if (count_below(entries, blockDim.x, own) >= 2 || count_below(0, entries, ~0u) - before >= 2)
        atomicMax(&siblings, before);
    }
    __syncthreads();
    return siblings;
  }

  STEP int count_unshadowed(int first, int end) const {
    int count = 0;
    for (int i = first; i < end; i++) count += !shadowed[i];
    return count;
  }
};

// A block for each row, and a thread for each of its entries and each place in its pool.
KERNEL choose_far_edges(Sketches sketches, FarSearch search, u32 first_row, const Candidate* pools,
                        int row_length, u32* neighbors, u64* gaining) {
  int size = blockDim.x, place = threadIdx.x;
  u32 own = first_row + blockIdx.x, *entries = neighbors + (size_t)own * row_length;
  const Candidate* pool = pools + (size_t)blockIdx.x * (size - row_length);
  auto row_at = [&](int at) { return at < row_length ? entries[at] : (u32)pool[at - row_length]; };
  StagedSketches staged(sketches, sketch_memory, row_at);
  u32* memory = staged.memory_after();
  FarChoice choice{sketches, search, row_length, memory, memory + size, memory + 2 * size};
  u32 row = choice.rows[place] = row_at(place);
  __syncthreads();
  choice.direct[place] = stored_distance(staged.at(place), sketches.at(own), sketches);
  __syncthreads();
  choice.mark_shadowed(staged);

  int surplus = min(choice.count_siblings() - 2 * row_length / 3, row_length / 6);
  int kept = choice.count_unshadowed(0, row_length);
  int room = min(row_length / 3, max(row_length - kept, surplus));
  int taken = min(choice.count_unshadowed(row_length, size), room);
  if (place == 0 && (taken >= row_length / 4 || (surplus > 0 && taken > 0))) atomicAdd(gaining, 1);
  if (search.trial) return;

  // The far edges, the entries that were kept, and then the shadowed ones, as far as they fit.
  int before = choice.count_unshadowed(place < row_length ? 0 : row_length, place), target;
  if (place >= row_length) {
    target = !choice.shadowed[place] && before < taken ? before : row_length;
  } else {
    target = taken + (choice.shadowed[place] ? kept + place - before : before);
  }
  if (taken > 0 && target < row_length) entries[target] = row;
}
