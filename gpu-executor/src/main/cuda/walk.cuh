// The part of a search that finds candidates: landmarks, lists, then waves. The counterpart of
// Walk.java.
#pragma once

#include "filter.cuh"
#include "lists.cuh"
#include "scorers.cuh"
#include "visited.cuh"

// Puts the query's own row before all others.
constexpr float OWN_DISTANCE = -1;

// A walk whose lists gave it fewer candidates than this also starts from the first rows.
constexpr int FEW_CANDIDATES = 64;

// The most landmarks that a walk expands. As in Landmarks.java.
constexpr int LANDMARK_STARTS = 128;

// Neighbor rows to walk on. As Graph.java.
struct Graph {
  const uint4* neighbors;
  u32 first_rows;
  int row_length;
  int copies;
};

// As Effort.java.
struct Effort {
  float landmark_slack;
  int read, starts, waves, anchor;
  float slack;
  int pool, rerank;
  float rerank_slack;
  int trim_from;
};

// A batch of queries. In a self-search they are the rows from first_own_row, and own_rows is null.
struct Queries {
  const uint4* coordinates;
  const ListReference* lists;
  const float4* prepared;
  const u32* own_rows;
  const u32* landmarks;  // For each query, the nearest of each group.
  u32 landmark_groups;
  u32 first_own_row;
  int hide_own_row;
  int stride;

  STEP u32 own_row() const { return own_rows ? own_rows[blockIdx.x] : first_own_row + blockIdx.x; }
  STEP const float4* vector() const { return prepared + (size_t)blockIdx.x * (stride / 4); }
};

// One block's walk. All its threads call each step together. Under a filter it walks through all
// rows, but the ranks in its effort count only those that pass.
template <typename Scorer, bool FILTERED>
class Walk {
 public:
  struct Shared {
    u32 offered;              // Only ever rises, so that no barrier is spent on resetting it.
    u32 expansions, own_row;  // Kept here to spare registers.
    int starts, kept;
  };

  STEP Walk(const Scorer& scorer, const Graph& graph, const Queries& queries, const Effort& effort,
            const Filter& filter, Shared& shared, Pool& pool, Visited visited, Entered entered,
            u32* starts)
      : scorer(scorer),
        graph(graph),
        queries(queries),
        effort(effort),
        filter(filter),
        shared(shared),
        pool(pool),
        visited(visited),
        entered(entered),
        starts(starts) {}

  // Leaves the best rows in the pool, and returns how many neighbor rows it read and how many rows
  // it scored. A row that searches for itself also starts from the neighbors that the last pass
  // gave it.
  STEP uint2 run() {
    u32 own_row = queries.own_row();
    pool.reset(effort.pool);
    visited.clear();
    entered.clear();
    if (threadIdx.x == 0) shared.offered = 0, shared.expansions = 0, shared.own_row = own_row;
    if (own_row != NO_ROW && !queries.hide_own_row) pool.seed(OWN_DISTANCE, own_row);
    __syncthreads();

    u32 all_list_quads = graph.copies * list_quads();
    u32 own_quads = !queries.own_rows && effort.waves > 0 ? row_quads() : 0;
    u32 reciprocal = (1u << 31) / row_quads() + 1;  // To divide by multiplying.
    // One loop for all steps, so that the code to offer rows is in the instruction cache only once.
#pragma unroll 1
    for (int step = effort.landmark_slack > 0 ? LANDMARKS : LISTS; step < effort.waves; step++) {
      if (step == FIRST_ROWS && pool.size() >= min(effort.pool, FEW_CANDIDATES)) continue;
      bool wave = step >= 0 || step == LANDMARK_WAVE;
      int count = wave ? pick_starts(step < 0) : 0;
      if (step >= 0 && count == 0) break;
      int quads = wave                 ? count * row_quads()
                  : step == LISTS      ? all_list_quads + own_quads
                  : step == FIRST_ROWS ? (first_rows() + 3) / 4
                                       : (queries.landmark_groups + 3) / 4;
      offer(quads, [&](u32 quad, u32* rows) {
        if (wave) {
          u32 start = __umulhi(2 * quad, reciprocal);
          expand(starts[start], quad - start * row_quads(), rows);
        } else if (step == LANDMARKS) {
          read_landmarks(quad, rows);
        } else if (step == FIRST_ROWS) {
          read_first_rows(quad, rows);
        } else if (quad < all_list_quads) {
          read_lists(quad, rows);
        } else {
          expand(shared.own_row, quad - all_list_quads, rows);
        }
      });
    }
    return {shared.expansions, offered_before};
  }

  // Leaves only the rows that pass, and says whether enough lay well within the pool to trust.
  STEP bool keep_passing() {
    test();
    if (threadIdx.x < WARP) {
      bool sure = span(effort.anchor) <= (effort.pool + effort.anchor) / 2;
      pool.drop_failing();
      if (threadIdx.x == 0) shared.kept = sure ? pool.size() : -1;
    }
    __syncthreads();
    pool.trimmed_to(max(0, shared.kept));
    return shared.kept >= 0;
  }

  // How many of the pool's first rows are to get an exact distance.
  STEP int rerank_depth() const {
    int least = min(effort.rerank, pool.size());
    return effort.rerank_slack == 0
               ? least
               : max(least, pool.count_within(reach(effort.anchor, effort.rerank_slack)));
  }

  // The walk is the gate of its own merges.
  STEP void make_room(int rows, const Pool& pool) { entered.make_room(rows, pool); }

  STEP bool lets_in(bool present, u32 row) {
    return entered.add(present && row != shared.own_row, row);
  }

 private:
  // The steps before the first wave.
  static constexpr int LANDMARKS = -4, LANDMARK_WAVE = -3, LISTS = -2, FIRST_ROWS = -1;

  STEP void read_landmarks(u32 quad, u32* rows) const {
    const u32* nearest = queries.landmarks + (size_t)blockIdx.x * queries.landmark_groups;
#pragma unroll
    for (int i = 0; i < 4; i++) {
      if (4 * quad + i < queries.landmark_groups) rows[i] = __ldg(nearest + 4 * quad + i);
    }
  }

  STEP u32 list_quads() const { return (effort.read + 3) / 4; }

  STEP void read_lists(u32 quad, u32* rows) const {
    ListReference list = queries.lists[(size_t)blockIdx.x * graph.copies + quad / list_quads()];
    int first = 4 * (quad % list_quads()), end = min(effort.read, list.length());
#pragma unroll
    for (int i = 0; i < 4; i++) {
      if (first + i < end) rows[i] = __ldg(list.rows() + first + i);
    }
  }

  STEP u32 first_rows() const { return min(graph.first_rows, (u32)FEW_CANDIDATES); }

  STEP void read_first_rows(u32 quad, u32* rows) const {
#pragma unroll
    for (int i = 0; i < 4; i++) {
      if (4 * quad + i < first_rows()) rows[i] = 4 * quad + i;
    }
  }

  STEP void test() {
    pool.test([&](u32 row) { return filter.row_passes(blockIdx.x, row); });
  }

  // How many of the pool's rows it takes to have so many that pass.
  STEP int span(int passing) const { return FILTERED ? pool.span_of_passing(passing) : passing; }

  // The furthest that a row may be to lie within a slack of the one at a rank, from 1.
  STEP float reach(int rank, float slack) const {
    if (rank == 0 || pool.size() < rank) return INFINITY;
    float anchor = pool.distance(rank - 1);
    return fmaf(fabsf(anchor - scorer.nearest(pool.row(rank - 1))), slack, anchor);
  }

  // Drops the rows that can be neither expanded nor reranked, so that a large pool costs little.
  STEP void trim(int anchor) {
    if (pool.size() < effort.trim_from) return;
    int reranked = span(effort.rerank);
    if (FILTERED && reranked > pool.size()) return;
    float within = reach(anchor, fmaxf(effort.slack, effort.rerank_slack));
    pool.trim(fmaxf(within, pool.distance(reranked - 1)));
  }

  STEP int pick_starts(bool of_landmarks) {
    if (FILTERED && !of_landmarks) test();
    if (threadIdx.x < WARP) {
      int rank = !of_landmarks                                      ? span(effort.anchor)
                 : pool.size() > 0 && pool.row(0) == shared.own_row ? 2
                                                                    : 1;
      if (!of_landmarks) trim(rank);
      float within = reach(rank, of_landmarks ? effort.landmark_slack : effort.slack);
      __syncwarp();
      int count = pool.pick_starts(starts, of_landmarks ? LANDMARK_STARTS : effort.starts, within);
      if (threadIdx.x == 0) {
        shared.starts = count, shared.kept = pool.size();
        shared.expansions += count;
      }
    }
    __syncthreads();
    pool.trimmed_to(shared.kept);
    return shared.starts;
  }

  STEP u32 row_quads() const { return graph.row_length / 4; }

  STEP void expand(size_t start, u32 quad, u32* rows) const {
    uint4 entries = __ldg(graph.neighbors + start * row_quads() + quad);
    rows[0] = entries.x, rows[1] = entries.y, rows[2] = entries.z, rows[3] = entries.w;
  }

  // Offers rows to the pool a chunk at a time. A thread fetches a quad: up to four rows. A merge
  // costs as much as the pool is large, so it waits for the last chunk while there is room.
  template <typename Fetch>
  STEP void offer(int quads, Fetch fetch) {
#pragma unroll 1
    for (int first = 0; first < quads; first += THREADS) {
      u32 rows[4] = {NO_ROW, NO_ROW, NO_ROW, NO_ROW};
      if (first + threadIdx.x < quads) {
        fetch(first + threadIdx.x, rows);
#pragma unroll
        for (u32& row : rows) row = visited.first_visit(row) ? row : NO_ROW;
      }
      if (first + warp_index() * WARP < quads) queue(rows);
      __syncthreads();
      int count = shared.offered - offered_before;
      offered_before += count;
      scorer.score(pool.scratch(), count, pool);
      if (first + THREADS >= quads || !pool.takes_chunk()) pool.merge(*this);
    }
  }

  STEP void queue(const u32 (&rows)[4]) {
    int places[4], count = 0;
#pragma unroll
    for (int i = 0; i < 4; i++) {
      if (rows[i] != NO_ROW) scorer.prefetch_row(rows[i]);
      u32 ballot = __ballot_sync(ALL_LANES, rows[i] != NO_ROW);
      places[i] = count + lanes_before(ballot);
      count += __popc(ballot);
    }
    u32* queued = pool.scratch() + (warp_reserve(&shared.offered, count) - offered_before);
#pragma unroll
    for (int i = 0; i < 4; i++) {
      if (rows[i] != NO_ROW) queued[places[i]] = rows[i];
    }
  }

  const Scorer& scorer;
  const Graph& graph;
  const Queries& queries;
  const Effort& effort;
  const Filter& filter;
  Shared& shared;
  Pool& pool;
  Visited visited;
  Entered entered;
  u32* starts;

  u32 offered_before = 0;
};
