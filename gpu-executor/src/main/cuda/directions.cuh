// Rows and queries as the tensor cores take them.
#pragma once
#include "vectors.cuh"

// Consecutive rows of a shard or, if there is a selection, the rows that it lists.
struct Slice {
  const u32* selection;
  uint4* gathered;  // Null, or a copy of their vectors.
  u32 first;
  u32 count;

  STEP u32 row(u32 at) const { return selection ? selection[at] : first + at; }

  STEP const uint4* vector(const Vectors& vectors, u32 at) const {
    return gathered ? gathered + (size_t)at * vectors.turns : vectors.at(row(at));
  }
};

// Copies a slice's vectors from host memory, so that they cross the bus once for all queries.
KERNEL gather_slice(Vectors vectors, Slice slice) {
  u32 at = thread_index() / vectors.turns, turn = thread_index() % vectors.turns;
  if (at < slice.count) slice.gathered[thread_index()] = vectors.at(slice.row(at))[turn];
}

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
KERNEL split_directions(Vectors vectors, Slice slice, int dimension, const float4* center,
                        Directions directions) {
  constexpr int LANES = WARP / GROUP;
  u32 number = thread_index() / LANES;
  const uint4* vector = number < directions.count ? slice.vector(vectors, number) : nullptr;
  auto values = [&](int step, int part) {
    int load = (step * LANES + threadIdx.x % LANES) * 2 + part;
    if (!vector || 4 * load >= dimension) return float4{};
    float4 own = load_values(vector, vectors.turns, vectors.type, load);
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
