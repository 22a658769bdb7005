// Replaces each value of an array with the sum of those before it: sum_tiles, then scan_totals in
// one block, then scan_tiles.
#pragma once
#include "common.cuh"

// A block's threads, and the values in a tile. As in ListSorter.PrefixSums.
constexpr int SCAN_TILE = 1024;

// The sum of the values of the threads before this one. Every thread gets the block's total.
STEP u64 sum_before(u64 value, u64& total) {
  __shared__ u64 warp_totals[SCAN_TILE / WARP];
  u64 running = warp_running_sum(value);
  __syncthreads();  // The totals of an earlier call may still be in use.
  if (lane_index() == WARP - 1) warp_totals[threadIdx.x / WARP] = running;
  __syncthreads();
  u64 own = warp_totals[lane_index()], through = warp_running_sum(own);
  total = __shfl_sync(ALL_LANES, through, WARP - 1);
  return __shfl_sync(ALL_LANES, through - own, threadIdx.x / WARP) + running - value;
}

KERNEL __launch_bounds__(SCAN_TILE) sum_tiles(const u64* values, u32 count, u64* totals) {
  u64 total;
  sum_before(thread_index() < count ? values[thread_index()] : 0, total);
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

KERNEL __launch_bounds__(SCAN_TILE) scan_totals(u64* totals, u32 count) {
  u64 carried = 0, total;
  for (u32 first = 0; first < count; first += SCAN_TILE) {
    u32 at = first + threadIdx.x;
    u64 before = sum_before(at < count ? totals[at] : 0, total);
    if (at < count) totals[at] = carried + before;
    carried += total;
  }
}

KERNEL __launch_bounds__(SCAN_TILE) scan_tiles(u64* values, u32 count, const u64* totals) {
  u32 at = thread_index();
  u64 total, before = sum_before(at < count ? values[at] : 0, total);
  if (at < count) values[at] = totals[blockIdx.x] + before;
}
