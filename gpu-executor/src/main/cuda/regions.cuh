// A rerank that goes through full vectors in host memory region by region. See RegionRerank.java.
#pragma once

#include "search.cuh"

// A block is one warp. It gives exact distances to those of its query's candidates that lie in
// region blockIdx.y. Blocks start in order, so the ones that run at once read the same few regions.
KERNEL __launch_bounds__(WARP)
    rerank_region(Vectors vectors, Queries queries, u32 region_rows, int length, int2* shortlists) {
  constexpr int AT_ONCE = WARP / VECTOR_LANES;
  float4* query = reinterpret_cast<float4*>(block_memory);
  int2* shortlist = shortlists + (size_t)blockIdx.x * length;  // x is a row, and y its order.
  bool staged = false;
  for (int first = 0; first < length; first += WARP) {
    u32 row = first + threadIdx.x < length ? shortlist[first + threadIdx.x].x : NO_ROW;
    u32 waiting = __ballot_sync(ALL_LANES, row - blockIdx.y * region_rows < region_rows);
    if (waiting && !staged) {
      stage_query(queries.vector(), vectors, query);
      staged = true;
      __syncthreads();
    }
    while (waiting) {
      int place = -1;
      for (int i = 0; i < AT_ONCE; i++, waiting &= waiting - 1) {
        if (i == threadIdx.x / VECTOR_LANES) place = __ffs(waiting) - 1;
      }
      u32 own = __shfl_sync(ALL_LANES, row, place & (WARP - 1));
      float distance = exact_distance(query, place < 0 ? nullptr : vectors.at(own), vectors);
      if (place >= 0 && threadIdx.x % VECTOR_LANES == 0) {
        shortlist[first + place].y = order_of(distance);
      }
    }
    if (__any_sync(ALL_LANES, row == NO_ROW)) return;
  }
}
