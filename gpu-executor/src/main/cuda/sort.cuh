// One digit of a stable radix sort of sort keys and their rows: count_digits, a scan of the
// counts, then scatter_by_digit. Each block is one warp and takes one tile, in order.
#pragma once
#include "common.cuh"

// As in ListSorter.java.
constexpr int DIGITS = 256;
constexpr int SORT_TILE = 1024;

STEP u32 digit(u64 key, int shift) { return key >> shift & (DIGITS - 1); }

// Counts are laid out by digit and then by tile, so that their scan gives each tile's targets.
STEP size_t count_index(int digit) { return (size_t)digit * gridDim.x + blockIdx.x; }

KERNEL count_digits(const u64* keys, u32 count, int shift, u64* counts) {
  __shared__ u32 seen[DIGITS];
  for (int i = threadIdx.x; i < DIGITS; i += WARP) seen[i] = 0;
  __syncthreads();
  u32 first = blockIdx.x * SORT_TILE, end = min(count, first + SORT_TILE);
#pragma unroll 8
  for (u32 at = first + threadIdx.x; at < end; at += WARP) {
    atomicAdd(seen + digit(keys[at], shift), 1);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < DIGITS; i += WARP) counts[count_index(i)] = seen[i];
}

KERNEL scatter_by_digit(const u64* __restrict__ keys, const u32* __restrict__ rows, u32 count,
                        int shift, const u64* __restrict__ starts, u64* sorted_keys,
                        u32* sorted_rows) {
  __shared__ u32 targets[DIGITS];
  for (int i = threadIdx.x; i < DIGITS; i += WARP) targets[i] = starts[count_index(i)];
  u32 end = min(count, (blockIdx.x + 1) * SORT_TILE);
  for (u32 first = blockIdx.x * SORT_TILE; first < end; first += WARP) {
    u32 at = first + threadIdx.x;
    bool present = at < end;
    u64 key = present ? keys[at] : 0;
    u32 own = digit(key, shift);
    u32 peers = __match_any_sync(ALL_LANES, present ? own : DIGITS);
    __syncthreads();
    u32 target = targets[own] + lanes_before(peers);
    __syncthreads();
    if (present) {
      if (lanes_before(peers) == 0) targets[own] += __popc(peers);
      sorted_keys[target] = key;
      sorted_rows[target] = rows[at];
    }
  }
}
