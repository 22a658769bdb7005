// Finds on tensor cores the few rows that may be among a query's nearest. It multiplies directions
// in float16 and allows for every rounding, so it changes no hit and needs no counterpart.
#pragma once
#include <cuda_pipeline.h>

#include "directions.cuh"

// For each query, the rows that it must compare exactly. A count may pass the capacity.
struct Survivors {
  u32* counts;
  u32* places;
  u32 capacity;

  STEP void add(u32 query, u32 place) const {
    u32 at = atomicAdd(counts + query, 1);
    if (at < capacity) places[(size_t)query * capacity + at] = place;
  }
};

// Adds the products of 16 queries and 8 rows over 16 values.
STEP void multiply(float (&sums)[4], uint2 upper, uint2 lower, uint2 rows) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(rows.x), "r"(rows.y));
#else
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%8}, "
      "{%0,%1,%2,%3};"
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%6,%7}, {%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(rows.x), "r"(rows.y));
#endif
}

// A block keeps so many steps of its queries and rows in shared memory, most still on their way.
// As in ProductFilter.java.
constexpr int STAGES = 4;
constexpr int STEP_LOADS = TILE / GROUP * WARP;
extern __shared__ uint4 stages[][2][STEP_LOADS];

// Starts to copy one step of a tile. Cards before sm_80 wait for it at once.
STEP void fetch_step(uint4* target, const Directions& source, u32 tile, int step) {
#pragma unroll
  for (int i = 0; i < TILE / GROUP / 4; i++) {
    int group = 4 * i + warp_index();
    const uint4* from = source.group(tile * (TILE / GROUP) + group) + step * WARP + lane_index();
    uint4* to = target + group * WARP + lane_index();
    __pipeline_memcpy_async(to, from, sizeof(uint4));
  }
}

// A lane's share of a warp's cosines: one query of each group by two rows of each group.
struct Cosines {
  float sums[WARP_GROUPS / 2][WARP_GROUPS][4];

  // Each starts at the most that it can be too low by: float16 moves each factor by up to 2^-11.
  STEP explicit Cosines(int steps) {
#pragma unroll
    for (int i = 0; i < 2 * WARP_GROUPS * WARP_GROUPS; i++)
      sums[i / 4 / WARP_GROUPS][i / 4 % WARP_GROUPS][i % 4] = 0x1p-10f + sum_error(steps);
  }

  STEP void add_step(const uint4* queries, const uint4* rows) {
    uint4 right[WARP_GROUPS];
#pragma unroll
    for (int j = 0; j < WARP_GROUPS; j++) right[j] = rows[j * WARP + lane_index()];
#pragma unroll
    for (int i = 0; i < WARP_GROUPS / 2; i++) {
      uint4 upper = queries[2 * i * WARP + lane_index()];
      uint4 lower = queries[(2 * i + 1) * WARP + lane_index()];
#pragma unroll
      for (int j = 0; j < WARP_GROUPS; j++)
        multiply(sums[i][j], {upper.x, upper.y}, {lower.x, lower.y}, {right[j].x, right[j].y});
#pragma unroll
      for (int j = 0; j < WARP_GROUPS; j++)
        multiply(sums[i][j], {upper.z, upper.w}, {lower.z, lower.w}, {right[j].z, right[j].w});
    }
  }

  STEP float at(int query, int row) const {
    return sums[query / 2][row / 2][query % 2 * 2 + row % 2];
  }
};

// A lane's queries in all its tiles.
struct Bars {
  u32 first;
  float factors[WARP_GROUPS];  // Of a cosine times a row's length, in a distance.
  float bars[WARP_GROUPS];     // What the rest of a distance must not be above.

  STEP Bars(const Directions& queries, float weight, const Candidate* best, int k)
      : first(blockIdx.x * TILE + warp_index() / 2 * (TILE / 2) + lane_index() / 4) {
    constexpr float UNDERFLOW = 0x1p-80f;  // More than all that can be lost below the least float.
#pragma unroll
    for (int i = 0; i < WARP_GROUPS; i++) {
      size_t own = min(query(i), queries.count - 1);
      float2 size = __ldg(queries.sizes + own);
      factors[i] = -weight * size.x;
      // Without k candidates this is NaN, which no bound is above.
      bars[i] = distance_of(__ldg(best + own * k + k - 1)) - size.y + UNDERFLOW;
    }
  }

  STEP u32 query(int i) const { return first + i * GROUP; }
};

// Lists the rows whose distance may be no more than that of a query's k-th best so far. The weight
// of the product in a distance is 2, or 1 under inner product. A block takes one tile of queries,
// and every gridDim.y-th tile of rows.
KERNEL __launch_bounds__(4 * WARP, 2)
    find_survivors(Directions queries, Directions rows, float weight, const Candidate* best, int k,
                   Survivors survivors) {
  u32 tiles = (rows.count + TILE - 1) / TILE, next_tile = blockIdx.y;
  int next_step = 0, fetched = 0;
  auto fetch = [&] {
    if (next_tile < tiles) {
      // With few steps, each stage always holds the same step of the queries.
      if (fetched < STAGES || STAGES % rows.steps != 0)
        fetch_step(stages[fetched % STAGES][0], queries, blockIdx.x, next_step);
      fetch_step(stages[fetched % STAGES][1], rows, next_tile, next_step);
      if (++next_step == rows.steps) next_step = 0, next_tile += gridDim.y;
    }
    __pipeline_commit();
    fetched++;
  };
#pragma unroll 1
  while (fetched < STAGES - 1) fetch();
  Bars bars(queries, weight, best, k);

#pragma unroll 1
  for (u32 tile = blockIdx.y; tile < tiles; tile += gridDim.y) {
    u32 first_row = tile * TILE + warp_index() % 2 * (TILE / 2) + lane_index() % 4 * 2;
    Cosines cosines(rows.steps);
#pragma unroll 1
    for (int step = 0; step < rows.steps; step++) {
      __pipeline_wait_prior(STAGES - 2);
      __syncthreads();
      fetch();  // Into the stage that all warps have just left.
      cosines.add_step(stages[fetched % STAGES][0] + warp_index() / 2 * (STEP_LOADS / 2),
                       stages[fetched % STAGES][1] + warp_index() % 2 * (STEP_LOADS / 2));
    }
    float4 sizes[WARP_GROUPS];  // Of two rows each.
#pragma unroll
    for (int j = 0; j < WARP_GROUPS; j++)
      sizes[j] = __ldg(reinterpret_cast<const float4*>(rows.sizes + first_row + j * GROUP));
    u32 passed[WARP_GROUPS] = {};
#pragma unroll
    for (int i = 0; i < WARP_GROUPS; i++) {
#pragma unroll
      for (int j = 0; j < 2 * WARP_GROUPS; j++) {
        float4 two = sizes[j / 2];
        float length = j % 2 ? two.z : two.x, squares = j % 2 ? two.w : two.y;
        if (!(fmaf(cosines.at(i, j) * length, bars.factors[i], squares) > bars.bars[i]))
          passed[i] |= 1 << j;
      }
    }
#pragma unroll
    for (int i = 0; i < WARP_GROUPS; i++) {
      for (u32 left = bars.query(i) < queries.count ? passed[i] : 0; left; left &= left - 1) {
        u32 j = __ffs(left) - 1, place = first_row + j / 2 * GROUP + j % 2;
        if (place < rows.count) survivors.add(bars.query(i), place);
      }
    }
  }
}
