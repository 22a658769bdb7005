// Exact search, a slice of the rows at a time. The counterpart of ExactScan.java.
#pragma once

#include "filter.cuh"
#include "merge.cuh"
#include "products.cuh"

// Consecutive rows of a shard or, if there is a selection, the rows that it lists.
struct Slice {
  const u32* selection;
  uint4* vectors;
  u32 first;
  u32 count;

  STEP u32 row(u32 at) const { return selection ? selection[at] : first + at; }
};

// Copies a slice's vectors together, so that all queries read them from the cache.
KERNEL gather_slice(Vectors vectors, Slice slice) {
  u32 at = thread_index() / vectors.turns, turn = thread_index() % vectors.turns;
  if (at < slice.count) slice.vectors[thread_index()] = vectors.at(slice.row(at))[turn];
}

// Each of a query's gridDim.y blocks takes a share of the slice, and adds it to its own best k.
// Where the query has a whole list of survivors, that stands for the slice.
KERNEL __launch_bounds__(THREADS, 8)
    scan_slice(Vectors like, Slice slice, Survivors survivors, Filter filter, Queries queries,
               int k, Candidate* shares) {
  bool listed = survivors.counts && survivors.counts[blockIdx.x] <= survivors.capacity;
  u32 count = listed ? survivors.counts[blockIdx.x] : slice.count;
  if (listed && count == 0 && slice.first > 0) return;
  const u32* places = survivors.places + (size_t)blockIdx.x * survivors.capacity;
  __shared__ Pool::Shared pool_shared;
  __shared__ Shortlist shortlist;
  Pool pool(pool_shared, pool_memory(), k);
  Candidate* best = shares + ((size_t)blockIdx.x * gridDim.y + blockIdx.y) * k;
  float4* query = memory_after_pool<float4>(k);
  stage_query(queries.vector(), like, query);
  pool.reset(k);
  __syncthreads();
  if (slice.first > 0) admit_candidates(pool, best, k);
  u32 hidden = queries.hide_own_row ? queries.own_row() : NO_ROW;
  u32 share = (count + gridDim.y - 1) / gridDim.y;
  u32 end = min(count, (blockIdx.y + 1) * share);
  for (u32 first = blockIdx.y * share; first < end; first += CHUNK) {
    int passed = shortlist.fill(first, min(end, first + CHUNK), [&](u32 at) {
      u32 place = listed ? places[at] : at, row = slice.row(place);
      return row != hidden && (!filter.words || filter.row_passes(blockIdx.x, row)) ? place
                                                                                    : NO_ROW;
    });
    admit_exactly(pool, query, like, passed, [&](int at) {
      u32 place = shortlist.entries[at];
      return RowVector{slice.row(place), slice.vectors + (size_t)place * like.turns};
    });
    pool.merge();
  }
  pool.copy_to(best);
}
