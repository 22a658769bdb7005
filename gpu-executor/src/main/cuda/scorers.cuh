// The distances that a walk goes by. The counterpart of RowScorer.java.
#pragma once
#include "pool.cuh"
#include "sketches.cuh"
#include "vectors.cuh"

// Sums each of ROWS values over LANES lanes, and leaves a lane the sum of value number
// lane / (LANES / ROWS). At each step a lane hands over the half of its values that it will not
// keep, so this takes a third of the shuffles of separate sums.
template <int LANES, int ROWS>
STEP u32 sum_and_deal(u32* values) {
  if constexpr (ROWS == 1) {
    return lanes_sum<LANES>(values[0]);
  } else {
    bool upper = threadIdx.x & (LANES / 2);
#pragma unroll
    for (int i = 0; i < ROWS / 2; i++) {
      u32 low = values[i], high = values[i + ROWS / 2];
      values[i] = (upper ? high : low) + __shfl_xor_sync(ALL_LANES, upper ? low : high, LANES / 2);
    }
    return sum_and_deal<LANES / 2, ROWS / 2>(values);
  }
}

// Distances to sketches of WIDTH bytes, from a query that stays in registers.
template <int WIDTH, int BITS>
class BySketches {
  static constexpr int ROW_LOADS = WIDTH / 16;
  static constexpr int LANES = WIDTH == 64                        ? 4
                               : WIDTH % 256 == 0 || WIDTH == 192 ? 16
                                                                  : 8;  // that share a sketch
  static constexpr int LANE_LOADS = (ROW_LOADS + LANES - 1) / LANES;
  static constexpr int IN_FLIGHT =
      LANE_LOADS == 1 ? (LANES < 8 ? LANES : 8) : 2;  // sketches that they read at once

  // The rows that a lane reads at once, aligned for one load from the queue.
  struct alignas(4 * IN_FLIGHT < 16 ? 4 * IN_FLIGHT : 16) Rows {
    u32 at[IN_FLIGHT];
  };

 public:
  STEP BySketches(const Sketches& sketches, const uint4* coordinates) : sketches(sketches) {
    coordinates += threadIdx.x % LANES;
#pragma unroll
    for (int plane = 0; plane < 8 / BITS; plane++)
      load(coordinates + plane * ROW_LOADS, query[plane]);
    if constexpr (BITS == 2) {
      static_assert(LANE_LOADS == 1);
#pragma unroll
      for (int plane = 0; plane < 4 && threadIdx.x % LANES < ROW_LOADS; plane++)
        coarse.add(query[plane][0]);
      coarse.share<LANES>();
    }
  }

  // The distance that a row would have if it pointed the query's way, where that is known; else 0.
  STEP float nearest(u32 row) const {
    return sketches.lengths ? -sketches.right_angle * __ldg(sketches.lengths + row) : 0;
  }

  // A narrow sketch would bring others along, and a large shard has no bandwidth to spare for them.
  STEP void prefetch_row(u32 row) const {
    if constexpr (WIDTH >= LINE_BYTES) prefetch(sketch_at(sketches.values, row));
  }

  // Offers the queued rows to the pool.
  STEP void score(const u32* queue, int count, Pool& pool) const {
    constexpr int WARP_ROWS = WARP / LANES * IN_FLIGHT;
    Key bar = pool.bar();
    const uint4* own_share = sketches.values + threadIdx.x % LANES;

#pragma unroll 1
    for (int warp_first = warp_index() * WARP_ROWS; warp_first < count;
         warp_first += THREADS / WARP * WARP_ROWS) {
      int first = warp_first + lane_index() / LANES * IN_FLIGHT;
      Rows rows = *reinterpret_cast<const Rows*>(queue + first);
      uint4 stored[IN_FLIGHT][LANE_LOADS];
#pragma unroll
      for (int i = 0; i < IN_FLIGHT; i++) {
        load(sketch_at(own_share, i < count - first ? rows.at[i] : 0), stored[i]);
      }
      int own = warp_first + lane_index() / (LANES / IN_FLIGHT);
      bool admits = threadIdx.x % (LANES / IN_FLIGHT) == 0 && own < count;
      Factors factors{};
      if (BITS == 2 && admits) factors = sketches.factors_of(queue[own]);
      u32 sums[IN_FLIGHT] = {};
#pragma unroll
      for (int i = 0; i < IN_FLIGHT; i++) {
#pragma unroll
        for (int j = 0; j < LANE_LOADS; j++) {
          sums[i] = add_distance(stored[i][j], j, sums[i]);
        }
      }
      u32 sum = sum_and_deal<LANES, IN_FLIGHT>(sums);
      if (admits) {
        u32 row = queue[own];
        pool.admit(sketches.by_metric(BITS == 2 ? coarse.distance(sum, factors) : sum, row), row,
                   bar);
      }
    }
  }

 private:
  STEP u32 add_distance(uint4 stored, int load, u32 sum) const {
    if constexpr (BITS == 8) {
      return sketch_distance(stored, query[0][load], sum);
    } else if constexpr (BITS == 2) {
      // The product instead. Each plane is left where it lies, and its sum is scaled.
#pragma unroll
      for (int plane = 0; plane < 4; plane++) {
        u32 mask = 0xc0c0c0c0u >> 2 * plane;
        uint4 levels = {stored.x & mask, stored.y & mask, stored.z & mask, stored.w & mask};
        sum += sketch_product(levels, query[plane][load], 0) << 2 * plane;
      }
      return sum;
    } else {
      sum = sketch_distance(high_coordinates(stored), query[0][load], sum);
      return sketch_distance(low_coordinates(stored), query[1][load], sum);
    }
  }

  // Two instructions, where the compiler would spend four to fold in the lane's offset.
  static STEP const uint4* sketch_at(const uint4* first, u32 row) {
    const uint4* address;
    asm("mad.wide.u32 %0, %1, %2, %3;" : "=l"(address) : "r"(row), "n"(WIDTH), "l"(first));
    return address;
  }

  // This lane's share of a sketch, from where it starts.
  static STEP void load(const uint4* start, uint4 (&share)[LANE_LOADS]) {
#pragma unroll
    for (int j = 0; j < LANE_LOADS; j++) {
      bool within = ROW_LOADS % LANES == 0 || j * LANES + threadIdx.x % LANES < ROW_LOADS;
      share[j] = within ? __ldg(start + j * LANES) : uint4{};
    }
  }

  const Sketches& sketches;
  uint4 query[8 / BITS][LANE_LOADS];
  CoarseQuery coarse;
};

// A row and its full vector. One with a null vector is passed over.
struct RowVector {
  u32 row;
  const uint4* vector;
};

// Offers count rows to the pool with their exact distances.
template <typename RowAt>
STEP void admit_exactly(Pool& pool, const float4* query, const Vectors& like, int count,
                        RowAt row_at) {
  Key bar = pool.bar();
#pragma unroll 1
  for (int first = 0; first < count; first += THREADS / VECTOR_LANES) {
    int at = first + threadIdx.x / VECTOR_LANES;
    RowVector own = at < count ? row_at(at) : RowVector{};
    float distance = exact_distance(query, own.vector, like);
    if (threadIdx.x % VECTOR_LANES == 0 && own.vector) pool.admit(distance, own.row, bar);
  }
}

// Exact distances, from a staged query.
struct ByVectors {
  const Vectors& vectors;
  const float4* query;

  STEP float nearest(u32) const { return 0; }

  STEP void prefetch_row(u32) const {}

  STEP void score(const u32* queue, int count, Pool& pool) const {
    admit_exactly(pool, query, vectors, count, [&](int at) {
      return RowVector{queue[at], vectors.at(queue[at])};
    });
  }
};
