// What is left of a scan's chunk after its tests, and the exact distances to that.
#pragma once

#include "pool.cuh"
#include "vectors.cuh"

// A scan waits for memory, so the lanes that share a vector read so many at once.
constexpr int VECTORS_AT_ONCE = 4;

// As lane_distance, for several vectors.
template <ElementType TYPE, bool PRODUCT>
STEP void lane_distances(const float4* query, const uint4* const* vectors, int turns, float* sums) {
  query += threadIdx.x % VECTOR_LANES;
#pragma unroll 1
  for (int turn = threadIdx.x % VECTOR_LANES; turn < turns; turn += VECTOR_LANES) {
    uint4 stored[VECTORS_AT_ONCE];
#pragma unroll
    for (int i = 0; i < VECTORS_AT_ONCE; i++) stored[i] = __ldg(vectors[i] + turn);
#pragma unroll
    for (int i = 0; i < VECTORS_AT_ONCE; i++)
      sums[i] = add_turn<TYPE, PRODUCT>(sums[i], query, stored[i]);
    query += TURN_LOADS<TYPE> * VECTOR_LANES;
  }
}

template <bool PRODUCT>
STEP void lane_distances(const float4* query, const uint4* const* vectors, const Vectors& like,
                         float* sums) {
  if (like.type == UINT8) return lane_distances<UINT8, PRODUCT>(query, vectors, like.turns, sums);
  if (like.type == FLOAT16)
    return lane_distances<FLOAT16, PRODUCT>(query, vectors, like.turns, sums);
  lane_distances<FLOAT32, PRODUCT>(query, vectors, like.turns, sums);
}

// It lies in shared memory. All threads clear it, some add, and all call admit_to and then merge.
struct Shortlist {
  u32 entries[CHUNK];
  u32 size;

  STEP void clear() {
    if (threadIdx.x == 0) size = 0;
    __syncthreads();
  }

  STEP void add(u32 entry) { entries[atomicAdd(&size, 1)] = entry; }

  template <typename RowOf, typename VectorOf>
  STEP void admit_to(Pool& pool, const float4* query, const Vectors& like, RowOf row_of,
                     VectorOf vector_of) const {
    constexpr int WARP_VECTORS = WARP / VECTOR_LANES * VECTORS_AT_ONCE;
    __syncthreads();
    Key bar = pool.bar();
    int count = size;
#pragma unroll 1
    for (int first = warp_index() * WARP_VECTORS; first < count; first += WARPS * WARP_VECTORS) {
      int own = first + lane_index() / VECTOR_LANES * VECTORS_AT_ONCE;
      const uint4* vectors[VECTORS_AT_ONCE];
      float sums[VECTORS_AT_ONCE] = {};
#pragma unroll
      for (int i = 0; i < VECTORS_AT_ONCE; i++)
        vectors[i] = vector_of(entries[min(own + i, count - 1)]);
      like.product ? lane_distances<true>(query, vectors, like, sums)
                   : lane_distances<false>(query, vectors, like, sums);
      int turn = lane_index() % VECTOR_LANES;
      float distance = 0;
#pragma unroll
      for (int i = 0; i < VECTORS_AT_ONCE; i++) {
        float sum = lanes_sum<VECTOR_LANES>(sums[i]);
        if (turn == i) distance = sum;
      }
      if (turn < VECTORS_AT_ONCE && own + turn < count)
        pool.admit(distance, row_of(entries[own + turn]), bar);
    }
  }
};
