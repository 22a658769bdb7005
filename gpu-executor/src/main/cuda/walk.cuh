// The part of a search that needs only sketches: lists, then waves. The twin of Walk.java.
#pragma once

#include "lists.cuh"
#include "sketches.cuh"
#include "visited.cuh"

// Puts the query's own row before all others.
constexpr float OWN_DISTANCE = -1;

// A shard's neighbor rows.
struct Graph {
  const uint4* neighbors;
  u32 rows;
  int row_length;
  int copies;
};

// As Effort.java.
struct Effort {
  int read, starts, waves, anchor;
  float slack;
  int pool, rerank;
};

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

// One block's walk over sketches of WIDTH bytes. All its threads call each step together.
template <int WIDTH, int BITS>
class Walk {
  static constexpr int ROW_LOADS = WIDTH / 16;
  static constexpr int LANES = WIDTH == 64 ? 4 : WIDTH % 256 == 0 ? 16 : 8;  // that share a sketch
  static constexpr int LANE_LOADS = (ROW_LOADS + LANES - 1) / LANES;
  static constexpr int IN_FLIGHT = LANE_LOADS == 1 ? 4 : 2;  // sketches that they read at once

 public:
  struct Shared {
    u32 offered;  // Only ever rises, so that no barrier is spent on resetting it.
    int starts;
  };

  STEP Walk(const Sketches& sketches, const Graph& graph, const Effort& effort, Shared& shared,
            Pool& pool, Visited visited, u32* starts)
      : sketches(sketches),
        graph(graph),
        effort(effort),
        shared(shared),
        pool(pool),
        visited(visited),
        starts(starts) {}

  // Leaves the best rows in the pool, and returns how many neighbor rows and sketches it read. A
  // row that searches for itself also starts from the neighbors that the last pass gave it.
  STEP uint2 run(const uint4* coordinates, const ListReference* lists, u32 own, bool hide_own,
                 bool self_search) {
    own_row = own;
    load(coordinates, query[0]);
    if constexpr (BITS == 4) load(coordinates + ROW_LOADS, query[1]);
    pool.reset(effort.pool);
    visited.clear();
    if (threadIdx.x == 0) shared.offered = 0;
    if (own_row != NO_ROW && !hide_own) pool.seed(OWN_DISTANCE, own_row);
    __syncthreads();
    u32 expansions = 0, all_list_quads = graph.copies * list_quads();
    u32 own_quads = self_search && effort.waves > 0 ? row_quads() : 0;
    // One loop for all steps, so that the code to offer rows is in the instruction cache only once.
#pragma unroll 1
    for (int step = LISTS; step < effort.waves; step++) {
      if (step == FIRST_ROWS && pool.full()) continue;
      int count = step >= 0 ? pick_starts() : 0;
      if (step >= 0 && count == 0) break;
      expansions += count;
      int quads = step == LISTS        ? all_list_quads + own_quads
                  : step == FIRST_ROWS ? (first_rows() + 3) / 4
                                       : count * row_quads();
      offer(quads, [&](u32 quad, u32* rows) {
        if (step >= 0) {
          expand(starts[quad / row_quads()], quad % row_quads(), rows);
        } else if (step == FIRST_ROWS) {
          read_first_rows(quad, rows);
        } else if (quad < all_list_quads) {
          read_lists(lists, quad, rows);
        } else {
          expand(own_row, quad - all_list_quads, rows);
        }
      });
    }
    return {expansions, offered_before};
  }

 private:
  // The steps before the first wave.
  static constexpr int LISTS = -2, FIRST_ROWS = -1;

  STEP u32 list_quads() const { return (effort.read + 3) / 4; }

  STEP void read_lists(const ListReference* lists, u32 quad, u32* rows) const {
    ListReference list = lists[quad / list_quads()];
    int first = 4 * (quad % list_quads()), end = min(effort.read, list.length());
#pragma unroll
    for (int i = 0; i < 4; i++) {
      if (first + i < end) rows[i] = __ldg(list.rows() + first + i);
    }
  }

  // The rows that fill the pool when the lists did not.
  STEP u32 first_rows() const { return min(graph.rows, (u32)effort.pool + 1); }

  STEP void read_first_rows(u32 quad, u32* rows) const {
#pragma unroll
    for (int i = 0; i < 4; i++) {
      if (4 * quad + i < first_rows()) rows[i] = 4 * quad + i;
    }
  }

  // The furthest that a row worth expanding may be.
  STEP float reach() const {
    if (effort.anchor == 0 || pool.size() < effort.anchor) return INFINITY;
    float anchor = pool.distance(effort.anchor - 1);
    return fmaf(fabsf(anchor), effort.slack, anchor);
  }

  STEP int pick_starts() {
    if (threadIdx.x < WARP) {
      float within = reach();
      __syncwarp();
      int count = pool.pick_starts(starts, effort.starts, within);
      if (threadIdx.x == 0) shared.starts = count;
    }
    __syncthreads();
    return shared.starts;
  }

  STEP u32 row_quads() const { return graph.row_length / 4; }

  STEP void expand(size_t start, u32 quad, u32* rows) const {
    uint4 entries = __ldg(graph.neighbors + start * row_quads() + quad);
    rows[0] = entries.x, rows[1] = entries.y, rows[2] = entries.z, rows[3] = entries.w;
  }

  // Offers rows to the pool a chunk at a time. A thread fetches a quad: up to four rows.
  template <typename Fetch>
  STEP void offer(int quads, Fetch fetch) {
#pragma unroll 1
    for (int first = 0; first < quads; first += THREADS) {
      u32 rows[4] = {NO_ROW, NO_ROW, NO_ROW, NO_ROW};
      if (first + threadIdx.x < quads) fetch(first + threadIdx.x, rows);
      visited.make_room(4 * min(THREADS, quads - first), pool);
      queue_unvisited(rows);
      __syncthreads();
      int count = shared.offered - offered_before;
      offered_before += count;
      visited.count(count);
      score(count);
      pool.merge();
    }
  }

  STEP void queue_unvisited(const u32 (&rows)[4]) {
    bool fresh[4];
    int places[4], count = 0;
#pragma unroll
    for (int i = 0; i < 4; i++) {
      fresh[i] = rows[i] != NO_ROW && rows[i] != own_row && visited.first_visit(rows[i]);
      u32 ballot = __ballot_sync(ALL_LANES, fresh[i]);
      places[i] = count + lanes_before(ballot);
      count += __popc(ballot);
    }
    u32 first = lane_index() == 0 ? atomicAdd(&shared.offered, count) : 0;
    u32* queue = pool.scratch() + (__shfl_sync(ALL_LANES, first, 0) - offered_before);
#pragma unroll
    for (int i = 0; i < 4; i++) {
      if (fresh[i]) queue[places[i]] = rows[i];
    }
  }

  STEP void score(int count) {
    constexpr int WARP_ROWS = WARP / LANES * IN_FLIGHT;
    const u32* queue = pool.scratch();
    Key bar = pool.bar();

#pragma unroll 1
    for (int warp_first = warp_index() * WARP_ROWS; warp_first < count;
         warp_first += THREADS / WARP * WARP_ROWS) {
      int first = warp_first + lane_index() / LANES * IN_FLIGHT;
      uint4 stored[IN_FLIGHT][LANE_LOADS];
#pragma unroll
      for (int i = 0; i < IN_FLIGHT; i++) {
        load(sketches.values + (size_t)queue[min(first + i, count - 1)] * ROW_LOADS, stored[i]);
      }
      u32 sums[IN_FLIGHT] = {};
#pragma unroll
      for (int i = 0; i < IN_FLIGHT; i++) {
#pragma unroll
        for (int j = 0; j < LANE_LOADS; j++) {
          sums[i] = add_distance(stored[i][j], j, sums[i]);
        }
      }
      float distance = sum_and_deal<LANES, IN_FLIGHT>(sums);
      int own = first + threadIdx.x % LANES / (LANES / IN_FLIGHT);
      if (threadIdx.x % (LANES / IN_FLIGHT) == 0 && own < count) {
        u32 row = queue[own];
        if (sketches.lengths)
          distance = (distance - sketches.right_angle) * __ldg(sketches.lengths + row);
        pool.admit(distance, row, bar);
      }
    }
  }

  STEP u32 add_distance(uint4 stored, int load, u32 sum) const {
    if constexpr (BITS == 8) {
      return sketch_distance(stored, query[0][load], sum);
    } else {
      sum = sketch_distance(high_coordinates(stored), query[0][load], sum);
      return sketch_distance(low_coordinates(stored), query[1][load], sum);
    }
  }

  // This lane's share of a sketch.
  static STEP void load(const uint4* sketch, uint4 (&share)[LANE_LOADS]) {
#pragma unroll
    for (int j = 0; j < LANE_LOADS; j++) {
      int at = j * LANES + threadIdx.x % LANES;
      share[j] = ROW_LOADS % LANES == 0 || at < ROW_LOADS ? __ldg(sketch + at) : uint4{};
    }
  }

  const Sketches& sketches;
  const Graph& graph;
  const Effort& effort;
  Shared& shared;
  Pool& pool;
  Visited visited;
  u32* starts;
  uint4 query[8 / BITS][LANE_LOADS];
  u32 own_row = NO_ROW, offered_before = 0;
};
