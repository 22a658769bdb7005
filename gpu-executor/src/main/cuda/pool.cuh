// The best candidates of one query, sorted, in shared memory. The counterpart of Pool.java.
#pragma once
#include <climits>

#include "common.cuh"

// A search block's threads, and the most candidates it takes between merges. As in
// SearchKernels.java.
constexpr int THREADS = 128;
constexpr int CHUNK = 4 * THREADS;

// A candidate whose low half is row << 1 | expanded.
using Key = long long;

// Every thread of the block holds a Pool and calls its steps together, except admit.
//
// Newcomers are appended behind the sorted keys. A merge deals all keys into buckets by distance
// and orders each small bucket by counting, so its cost is linear, and its result does not depend
// on the order in which the newcomers came. Its loops stay rolled, to spare the instruction cache.
class Pool {
  static constexpr int BUCKETS = 8 * WARP;

 public:
  struct Shared {
    __align__(16) u32 buckets[BUCKETS];
    Key limit;
    u32 size, last_bucket;
    int nearest, furthest;
  };

  // Takes 2 * (room + CHUNK) keys of memory; room is the largest capacity it will be given.
  STEP Pool(Shared& shared, Key* memory, int room)
      : shared(shared), keys(memory), spare(memory + room + CHUNK) {}

  // Empties the pool. A barrier must separate this from all other use of it.
  STEP void reset(int new_capacity) {
    capacity = new_capacity;
    kept = 0;
    clear_buckets();
    if (threadIdx.x == 0) {
      shared.size = 0, shared.limit = NO_CANDIDATE;
      shared.nearest = INT_MAX, shared.furthest = INT_MIN;
    }
  }

  // Gives a pool that was just reset its first row.
  STEP void seed(float distance, u32 row) {
    kept = 1;
    if (threadIdx.x == 0) keys[0] = (u64)order_of(distance) << 32 | row << 1, shared.size = 1;
  }

  STEP int size() const { return kept; }

  STEP bool full() const { return kept == capacity; }

  STEP u32 row(int rank) const { return (u32)keys[rank] >> 1; }

  STEP float distance(int rank) const { return distance_of(keys[rank]); }

  STEP Candidate candidate(int rank) const {
    return rank < kept ? (keys[rank] & ~0xffffffffll) | row(rank) : NO_CANDIDATE;
  }

  // Memory for 2 * (room + CHUNK) rows that is free to use between merges.
  STEP u32* scratch() const { return reinterpret_cast<u32*>(spare); }

  // What a key must be below to enter the pool.
  STEP Key bar() const { return full() ? keys[kept - 1] : shared.limit; }

  // How many candidates are no further than the reach. Whole warps call this.
  STEP int count_within(float reach) const {
    int count = 0;
#pragma unroll 1
    for (int first = 0; first == count && first < kept; first += WARP) {
      int rank = first + lane_index();
      count += __popc(__ballot_sync(ALL_LANES, rank < kept && distance(rank) <= reach));
    }
    return count;
  }

  // The first warp drops the candidates beyond the reach, and bars such ones from now on. After a
  // barrier, all threads call trimmed_to with its size.
  STEP void trim(float reach) {
    kept = count_within(reach);
    Key limit = (u64)(order_of(reach) + 1) << 32;
    if (threadIdx.x == 0) shared.size = kept, shared.limit = min(shared.limit, limit);
  }

  STEP void trimmed_to(int size) { kept = size; }

  // Offers a row that the pool does not hold. Between merges, room + CHUNK - size() rows fit.
  STEP void admit(float distance, u32 row, Key bar) {
    int order = order_of(distance);
    Key key = (u64)order << 32 | row << 1;
    if (key < bar) {
      keys[atomicAdd(&shared.size, 1)] = key;
      nearest = min(nearest, order), furthest = max(furthest, order);
    }
  }

  // Sorts the newcomers in. It is a barrier.
  STEP void merge() {
    if (!publish_range()) return;
    int total = shared.size;
    float low = distance_at(shared.nearest), high = distance_at(shared.furthest);
    if (kept > 0) low = fminf(low, distance(0)), high = fmaxf(high, distance(kept - 1));
    float scale = __fdividef(BUCKETS - 0.5f, fmaxf(high - low, 0x1p-100f));
    auto bucket = [&](Key key) { return (u32)((distance_of(key) - low) * scale); };

#pragma unroll 1
    for (int i = threadIdx.x; i < total; i += THREADS) {
      atomicAdd(shared.buckets + bucket(keys[i]), 1);
    }
    __syncthreads();
    kept = min(total, capacity);
    if (threadIdx.x < WARP) lay_out_buckets();
    __syncthreads();
    u32 last_bucket = shared.last_bucket;
#pragma unroll 1
    for (int i = threadIdx.x; i < total; i += THREADS) {
      Key key = keys[i];
      if (bucket(key) <= last_bucket) spare[atomicAdd(shared.buckets + bucket(key), 1)] = key;
    }
    __syncthreads();  // Each bucket's entry now says where it ends.
#pragma unroll 1
    for (int i = threadIdx.x, dealt = shared.buckets[last_bucket]; i < dealt; i += THREADS) {
      Key key = spare[i];
      u32 own = bucket(key);
      int first = own == 0 ? 0 : shared.buckets[own - 1], end = shared.buckets[own], rank = first;
#pragma unroll 1
      for (int j = first; j < end; j++) rank += spare[j] < key;
      if (rank < kept) keys[rank] = key;
    }
    __syncthreads();
    clear_buckets();
  }

  // The first warp marks the best unexpanded rows within reach, up to wanted, and returns their
  // number.
  STEP int pick_starts(u32* starts, int wanted, float reach) {
    int picked = 0;
#pragma unroll 1
    for (int first = 0; first < kept && picked < wanted; first += WARP) {
      int rank = first + lane_index();
      bool open = rank < kept && !(keys[rank] & 1) && distance(rank) <= reach;
      u32 ballot = __ballot_sync(ALL_LANES, open);
      int at = picked + lanes_before(ballot);
      if (open && at < wanted) starts[at] = row(rank), keys[rank] |= 1;
      picked += __popc(ballot);
    }
    return min(picked, wanted);
  }

  STEP void copy_to(Candidate* answers) const {
#pragma unroll 1
    for (int rank = threadIdx.x; rank < capacity; rank += THREADS) answers[rank] = candidate(rank);
  }

 private:
  STEP void clear_buckets() {
    if (threadIdx.x < BUCKETS / 4) reinterpret_cast<uint4*>(shared.buckets)[threadIdx.x] = {};
  }

  // Shares the range of the newcomers' distances, waits, and says whether there are any.
  STEP bool publish_range() {
    int low = warp_min(nearest), high = warp_max(furthest);
    nearest = INT_MAX, furthest = INT_MIN;
    if (lane_index() == 0 && low <= high) {
      atomicMin(&shared.nearest, low), atomicMax(&shared.furthest, high);
    }
    return __syncthreads_or(low <= high);
  }

  // One warp turns the buckets' sizes into their starts, and finds the last one with a kept key.
  STEP void lay_out_buckets() {
    uint4* own = reinterpret_cast<uint4*>(shared.buckets) + 2 * threadIdx.x;
    uint4 halves[2] = {own[0], own[1]};
    u32* sizes = reinterpret_cast<u32*>(halves);
    u32 sum = 0;
#pragma unroll
    for (int i = 0; i < 8; i++) sum += sizes[i];
    u32 start = warp_running_sum(sum) - sum;
#pragma unroll
    for (int i = 0; i < 8; i++) {
      u32 end = start + sizes[i];
      if (start < kept && end >= kept) shared.last_bucket = 8 * threadIdx.x + i;
      sizes[i] = start;
      start = end;
    }
    own[0] = halves[0], own[1] = halves[1];
    if (threadIdx.x == 0) shared.size = kept, shared.nearest = INT_MAX, shared.furthest = INT_MIN;
  }

  Shared& shared;
  Key* keys;
  Key* spare;
  int capacity = 0, kept = 0;
  int nearest = INT_MAX, furthest = INT_MIN;  // Of this thread's newcomers.
};
