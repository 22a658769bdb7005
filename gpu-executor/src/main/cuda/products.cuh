// Finds on tensor cores the few rows that may be among a query's nearest. It multiplies directions
// in float16 and allows for every rounding, so it changes no hit and needs no counterpart.
#pragma once
#include "vectors.cuh"

// A block's tile is TILE queries by TILE rows, and each of its four warps takes a quarter. As in
// Directions.java.
constexpr int TILE = 128;
constexpr int GROUP = 8;  // vectors, of which a warp loads STEP_VALUES each at once
constexpr int STEP_VALUES = 32;
constexpr int WARP_GROUPS = TILE / 2 / GROUP;

// Vectors as lengths and unit directions, in whole tiles. The directions lie in the order in which
// a warp loads them: by group, step and lane. A lane's eight values are not those that the
// instruction expects there, but they are the same ones on both sides, which gives the same sum.
struct Directions {
  uint4* values;
  float2* sizes;  // The length, and the least that its square adds to a distance.
  u32 count;
  int steps;

  STEP uint4* group(size_t number) const { return values + number * steps * WARP; }
};

// For each query, the rows that it must compare exactly. A count may pass the capacity.
struct Survivors {
  u32* counts;
  u32* places;
  u32 capacity;
};

// More than float sums of so many values can be off by, as a share of their terms' magnitudes.
STEP float sum_error(int steps) { return 0x1p-16f + steps * STEP_VALUES * 0x1p-21f; }

// Values 4 * load to 4 * load + 3 of a vector, or zeros beyond its end.
STEP float4 load_values(const uint4* vector, int turns, ElementType type, int load) {
  if (load >= turns * (type == UINT8 ? 4 : type == FLOAT16 ? 2 : 1)) return {};
  if (type == UINT8) return decode_bytes(reinterpret_cast<const u32*>(vector)[load]);
  if (type == FLOAT32) return reinterpret_cast<const float4*>(vector)[load];
  uint2 halves = reinterpret_cast<const uint2*>(vector)[load];
  return decode_halves(halves.x, halves.y);
}

// A warp for each group of vectors. Euclidean distances are taken about a center, which keeps the
// lengths, and so the errors, small. Under inner product there is none.
KERNEL split_directions(const uint4* vectors, int turns, ElementType type, int dimension,
                        const float4* center, Directions directions) {
  constexpr int LANES = WARP / GROUP;
  u32 number = thread_index() / LANES;
  auto values = [&](int step, int part) {
    int load = (step * LANES + threadIdx.x % LANES) * 2 + part;
    if (number >= directions.count || 4 * load >= dimension) return float4{};
    float4 own = load_values(vectors + (size_t)number * turns, turns, type, load);
    float4 mean = center ? __ldg(center + load) : float4{};
    return float4{own.x - mean.x, own.y - mean.y, own.z - mean.z, own.w - mean.w};
  };
  double squares = 0;
  for (int i = 0; i < 2 * directions.steps; i++) {
    float4 own = values(i / 2, i % 2);
    squares += (double)own.x * own.x + (double)own.y * own.y;
    squares += (double)own.z * own.z + (double)own.w * own.w;
  }
  squares = lanes_sum<LANES>(squares);
  double length = sqrt(squares), inverse = squares > 0 ? 1 / length : 0;
  for (int step = 0; step < directions.steps; step++) {
    float4 low = values(step, 0), high = values(step, 1);
    auto pair = [&](float first, float second) {
      half2 both = __floats2half2_rn(first * inverse, second * inverse);
      return reinterpret_cast<u32&>(both);
    };
    directions.group(number / GROUP)[step * WARP + lane_index()] = {
        pair(low.x, low.y), pair(low.z, low.w), pair(high.x, high.y), pair(high.z, high.w)};
  }
  if (threadIdx.x % LANES == 0) {
    directions.sizes[number] = {(float)length,
                                center ? (float)squares * (1 - sum_error(directions.steps)) : 0};
  }
}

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

// A lane's share of a warp's cosines: one query of each group by two rows of each group.
struct Cosines {
  float sums[WARP_GROUPS / 2][WARP_GROUPS][4];

  // Each starts at the most that it can be too low by: float16 moves each factor by up to 2^-11.
  STEP Cosines(const uint4* queries, const uint4* rows, int steps) {
#pragma unroll
    for (int i = 0; i < 2 * WARP_GROUPS * WARP_GROUPS; i++)
      sums[i / 4 / WARP_GROUPS][i / 4 % WARP_GROUPS][i % 4] = 0x1p-10f + sum_error(steps);
#pragma unroll 1
    for (int at = lane_index(); at < steps * WARP; at += WARP) {
      uint4 left[WARP_GROUPS], right[WARP_GROUPS];
#pragma unroll
      for (int i = 0; i < WARP_GROUPS; i++) {
        left[i] = __ldg(queries + i * steps * WARP + at),
        right[i] = __ldg(rows + i * steps * WARP + at);
      }
#pragma unroll
      for (int i = 0; i < WARP_GROUPS / 2; i++) {
        uint4 upper = left[2 * i], lower = left[2 * i + 1];
#pragma unroll
        for (int j = 0; j < WARP_GROUPS; j++)
          multiply(sums[i][j], {upper.x, upper.y}, {lower.x, lower.y}, {right[j].x, right[j].y});
#pragma unroll
        for (int j = 0; j < WARP_GROUPS; j++)
          multiply(sums[i][j], {upper.z, upper.w}, {lower.z, lower.w}, {right[j].z, right[j].w});
      }
    }
  }

  STEP float at(int query, int row) const {
    return sums[query / 2][row / 2][query % 2 * 2 + row % 2];
  }
};

// Lists the rows whose distance may be no more than that of a query's k-th best so far. The weight
// of the product in a distance is 2, or 1 under inner product.
KERNEL __launch_bounds__(4 * WARP, 2)
    find_survivors(Directions queries, Directions rows, float weight, const Candidate* best, int k,
                   Survivors survivors) {
  constexpr float UNDERFLOW = 0x1p-80f;  // More than all that can be lost below the least float.
  u32 first_query = blockIdx.x * TILE + warp_index() / 2 * (TILE / 2);
  u32 first_row = blockIdx.y * TILE + warp_index() % 2 * (TILE / 2);
  if (first_query >= queries.count) return;
  Cosines cosines(queries.group(first_query / GROUP), rows.group(first_row / GROUP), rows.steps);

  auto place_of = [&](int j) { return first_row + j / 2 * GROUP + lane_index() % 4 * 2 + j % 2; };
  float2 sizes[2 * WARP_GROUPS];
#pragma unroll
  for (int j = 0; j < 2 * WARP_GROUPS; j++) sizes[j] = __ldg(rows.sizes + place_of(j));
  auto query_of = [&](int i) { return first_query + i * GROUP + lane_index() / 4; };
  u32 passed[WARP_GROUPS] = {};
#pragma unroll
  for (int i = 0; i < WARP_GROUPS; i++) {
    size_t query = min(query_of(i), queries.count - 1);
    float2 size = __ldg(queries.sizes + query);
    // Without k candidates this is NaN, which no bound is above.
    float bar = distance_of(__ldg(best + query * k + k - 1)) - size.y + UNDERFLOW;
#pragma unroll
    for (int j = 0; j < 2 * WARP_GROUPS; j++) {
      if (!(fmaf(cosines.at(i, j) * sizes[j].x, -weight * size.x, sizes[j].y) > bar))
        passed[i] |= 1 << j;
    }
  }
#pragma unroll
  for (int i = 0; i < WARP_GROUPS; i++) {
    for (u32 left = query_of(i) < queries.count ? passed[i] : 0; left; left &= left - 1) {
      u32 place = place_of(__ffs(left) - 1);
      u32 at =
          place < rows.count ? atomicAdd(survivors.counts + query_of(i), 1) : survivors.capacity;
      if (at < survivors.capacity)
        survivors.places[(size_t)query_of(i) * survivors.capacity + at] = place;
    }
  }
}
