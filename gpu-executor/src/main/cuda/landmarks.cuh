// Compares queries and rows with a shard's landmarks. The counterpart of LandmarkScan.java.
#pragma once

#include <climits>

#include "sketches.cuh"

// A warp compares one group of landmarks with as many queries. As in Landmarks.java.
constexpr int LANDMARK_GROUP = WARP;

// A lane's share of a group's products with 32 queries. Four lanes read one sketch or query, so a
// lane reads every eighth of each, and holds the products of those landmarks with eight queries.
struct LandmarkProducts {
  int sums[2][4][4] = {};
  u32 squares[4] = {};

  template <int BITS>
  STEP void add_all(Sketches sketches, const uint4* (&rows)[4], const uint4* (&queries)[4]) {
    sketches.bits = BITS;  // So that the planes' masks and shifts are constants.
#pragma unroll 1
    for (int step = 0; step < sketches.loads; step += 4) {
      int load = step + lane_index() % 4;
      bool within = load < sketches.loads;
      uint4 stored[4], left[4], right[4];
#pragma unroll
      for (int i = 0; i < 4; i++) stored[i] = within ? __ldg(rows[i] + load) : uint4{};
#pragma unroll
      for (int plane = 0; plane < 8 / BITS; plane++) {
#pragma unroll
        for (int i = 0; i < 4; i++) {
          left[i] = sketches.coordinates(stored[i], plane);
          right[i] = __ldg(queries[i] + (within ? plane * sketches.loads + load : 0));
        }
        if (BITS != 2) add_squares(left);
        add(left, right);
      }
    }
  }

  STEP void add_squares(const uint4 (&landmarks)[4]) {
#pragma unroll
    for (int i = 0; i < 4; i++) squares[i] = sketch_distance(landmarks[i], uint4{}, squares[i]);
  }

  STEP void add(const uint4 (&landmarks)[4], const uint4 (&queries)[4]) {
#pragma unroll
    for (int i = 0; i < 8; i++) {
      multiply_bytes(sums[i / 4][i % 4], landmarks[i / 4 * 2], landmarks[i / 4 * 2 + 1],
                     queries[i % 4]);
    }
  }

  // The place in the group of the landmark that is nearest to query number `lane`. A query's own
  // squares are the same for all, and what is left of a distance has room for the place below it.
  STEP int nearest(const Sketches& sketches, const u32* landmarks) {
#pragma unroll
    for (int i = 0; i < 4; i++) {
      squares[i] = lanes_sum<4>(squares[i]);
      if (sketches.factors)
        squares[i] = sketches.factors_of(landmarks[8 * i + lane_index() / 4]).offset;
    }
    int weight = sketches.factors ? 1 : 2;
    int found = 0;
#pragma unroll
    for (int j = 0; j < 8; j++) {
      int least = INT_MAX;
#pragma unroll
      for (int i = 0; i < 4; i++) {
        int distance = squares[i] - weight * sums[i / 2][j / 2][i % 2 * 2 + j % 2];
        least = min(least, distance * LANDMARK_GROUP + 8 * i + lane_index() / 4);
      }
#pragma unroll
      for (int half = 4; half < WARP; half *= 2) {
        least = min(least, __shfl_xor_sync(ALL_LANES, least, half));
      }
      if (j == lane_index() / 4) found = least;
    }
    return found & (LANDMARK_GROUP - 1);
  }

  // The query that nearest() answers for.
  static STEP int query() {
    return lane_index() / 8 * 8 + lane_index() % 4 * 2 + lane_index() / 4 % 2;
  }
};

// For each query, the nearest landmark of each group. A warp takes one group and 32 queries.
KERNEL __launch_bounds__(4 * WARP)
    find_landmarks(Sketches sketches, const u32* landmarks, u32 groups, const uint4* coordinates,
                   u32 count, u32* nearest) {
  u32 group = thread_index() / WARP, first = blockIdx.y * WARP;
  if (group >= groups) return;
  landmarks += group * LANDMARK_GROUP;
  const uint4 *rows[4], *queries[4];
#pragma unroll
  for (int i = 0; i < 4; i++) {
    int place = 8 * i + lane_index() / 4;
    rows[i] = sketches.at(landmarks[place]);
    queries[i] = coordinates + (size_t)min(first + place, count - 1) * sketches.query_loads();
  }
  LandmarkProducts products;
  if (sketches.bits == 2) products.add_all<2>(sketches, rows, queries);
  if (sketches.bits == 4) products.add_all<4>(sketches, rows, queries);
  if (sketches.bits == 8) products.add_all<8>(sketches, rows, queries);
  u32 row = landmarks[products.nearest(sketches, landmarks)], query = first + products.query();
  if (query < count) nearest[(size_t)query * groups + group] = row;
}

// A thread for each row and group of others: lowers the row's distance to that of the nearest.
KERNEL distances_to_nearest(Sketches sketches, u32 first_row, u32 count, const u32* others,
                            u32 other_count, u32* distances) {
  if (thread_index() >= count) return;
  const uint4* own = sketches.at(first_row + thread_index());
  u32 first = blockIdx.y * LANDMARK_GROUP, least = INT_MAX;
  for (u32 i = first; i < min(other_count, first + LANDMARK_GROUP); i++) {
    least = min(least, stored_distance(own, sketches.at(others[i]), sketches));
  }
  atomicMin(distances + thread_index(), least);
}
