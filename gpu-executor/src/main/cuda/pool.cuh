// The best candidates of one query, sorted, in shared memory. The counterpart of Pool.java.
#pragma once
#include <climits>

#include "common.cuh"

// A search block's threads, and the most candidates it takes between merges. As in
// SearchKernels.java.
constexpr int THREADS = 128;
constexpr int CHUNK = 4 * THREADS;
constexpr int WARPS = THREADS / WARP;

// A candidate whose low half is a row, and below that these flags.
using Key = long long;
constexpr int EXPANDED = 1, TESTED = 2, FAILS = 4, FLAG_BITS = 3;

// A merge asks its gate which newcomers to let in: all threads call make_room with their number,
// and then whole warps call lets_in. This gate is for rows that all differ, from the pool's too.
struct OpenGate {
  template <typename Pool>
  STEP void make_room(int, const Pool&) {}
  STEP bool lets_in(bool present, u32) { return present; }
};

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
    __align__(16) int2 ranges[WARPS];  // Of each warp's newcomers, as orders.
    Key limit;
    u32 size, last_bucket;
  };

  // Takes 2 * (room + CHUNK) keys of memory; room is at least the largest capacity it is given.
  STEP Pool(Shared& shared, Key* memory, int room)
      : shared(shared), keys(memory + room + CHUNK), spare(memory) {}

  // Empties the pool. A barrier must separate this from all other use of it.
  STEP void reset(int new_capacity) {
    capacity = new_capacity;
    kept = 0;
    clear_buckets();
    if (threadIdx.x == 0) shared.size = 0, shared.limit = NO_CANDIDATE;
  }

  // Gives a pool that was just reset its first row.
  STEP void seed(float distance, u32 row) {
    kept = 1;
    if (threadIdx.x == 0)
      keys[0] = (u64)order_of(distance) << 32 | row << FLAG_BITS, shared.size = 1;
  }

  STEP int size() const { return kept; }

  STEP bool full() const { return kept == capacity; }

  STEP u32 row(int rank) const { return (u32)keys[rank] >> FLAG_BITS; }

  STEP float distance(int rank) const { return distance_of(keys[rank]); }

  STEP Candidate candidate(int rank) const {
    return rank < kept ? (keys[rank] & ~0xffffffffll) | row(rank) : NO_CANDIDATE;
  }

  // Memory for 2 * (room + CHUNK) rows, aligned to 16 bytes, that is free between merges.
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

  // Offers a row. Between merges, room + CHUNK - size() rows fit.
  STEP void admit(float distance, u32 row, Key bar) {
    int order = order_of(distance);
    Key key = (u64)order << 32 | row << FLAG_BITS;
    if (key < bar) {
      keys[atomicAdd(&shared.size, 1)] = key;
      nearest = min(nearest, order), furthest = max(furthest, order);
    }
  }

  // Whether another chunk can be admitted before a merge. It is a barrier.
  STEP bool takes_chunk() const {
    __syncthreads();
    return shared.size + CHUNK <= keys - spare;
  }

  // Sorts in the newcomers that the gate lets in. It is a barrier.
  template <typename Gate = OpenGate>
  STEP void merge(Gate&& gate = {}) {
    if (!publish_range()) return;
    int total = shared.size;
    gate.make_room(total - kept, *this);
    float2 range = range_of_all();
    float scale = __fdividef(BUCKETS - 0.5f, fmaxf(range.y - range.x, 0x1p-100f));
    auto bucket = [&](Key key) { return (u32)((distance_of(key) - range.x) * scale); };

    // The last threads count the sorted keys while the first ones see to the newcomers.
#pragma unroll 1
    for (int i = THREADS - 1 - threadIdx.x; i < kept; i += THREADS) {
      atomicAdd(shared.buckets + bucket(keys[i]), 1);
    }
#pragma unroll 1
    for (int i = kept + threadIdx.x; i - lane_index() < total; i += THREADS) {
      Key key = i < total ? keys[i] : 0;
      if (gate.lets_in(i < total, (u32)key >> FLAG_BITS)) {
        atomicAdd(shared.buckets + bucket(key), 1);
      } else if (i < total) {
        keys[i] = NO_CANDIDATE;
      }
    }
    __syncthreads();
    if (threadIdx.x < WARP) lay_out_buckets();
    __syncthreads();
    kept = shared.size;
    if (kept == 0) return __syncthreads();
    u32 last_bucket = shared.last_bucket;
#pragma unroll 1
    for (int i = threadIdx.x; i < total; i += THREADS) {
      Key key = keys[i];
      if (key != NO_CANDIDATE && bucket(key) <= last_bucket) {
        spare[atomicAdd(shared.buckets + bucket(key), 1)] = key;
      }
    }
    __syncthreads();  // Each bucket's entry now says where it ends.
#pragma unroll 1
    for (int i = threadIdx.x, dealt = shared.buckets[last_bucket]; i < dealt; i += THREADS) {
      Key key = spare[i];
      u32 own = bucket(key);
      int first = own == 0 ? 0 : shared.buckets[own - 1], end = shared.buckets[own], rank = first;
#pragma unroll 1
      for (; first + 4 <= end; first += 4) {  // A large pool has dozens in some buckets.
#pragma unroll
        for (int j = 0; j < 4; j++) rank += spare[first + j] < key;
      }
#pragma unroll 1
      for (; first < end; first++) rank += spare[first] < key;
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
      bool open = rank < kept && !(keys[rank] & EXPANDED) && distance(rank) <= reach;
      u32 ballot = __ballot_sync(ALL_LANES, open);
      int at = picked + lanes_before(ballot);
      if (open && at < wanted) starts[at] = row(rank), keys[rank] |= EXPANDED;
      picked += __popc(ballot);
    }
    return min(picked, wanted);
  }

  // Marks the rows that fail, among those that are new since the last test. It is a barrier.
  template <typename Passes>
  STEP void test(Passes passes) {
#pragma unroll 1
    for (int rank = threadIdx.x; rank < kept; rank += THREADS) {
      if (!(keys[rank] & TESTED)) keys[rank] |= passes(row(rank)) ? TESTED : TESTED | FAILS;
    }
    __syncthreads();
  }

  // How many candidates it takes to have so many that pass, or INT_MAX. Whole warps call this.
  STEP int span_of_passing(int wanted) const {
#pragma unroll 1
    for (int first = 0; first < kept && wanted > 0; first += WARP) {
      int rank = first + lane_index();
      u32 passing = __ballot_sync(ALL_LANES, rank < kept && !(keys[rank] & FAILS));
      if (__popc(passing) >= wanted) {
        return first + __popc(__ballot_sync(ALL_LANES, lanes_before(passing) < wanted));
      }
      wanted -= __popc(passing);
    }
    return wanted > 0 ? INT_MAX : 0;
  }

  // The first warp drops the rows that fail. After a barrier, all threads call trimmed_to.
  STEP void drop_failing() {
    int left = 0;
#pragma unroll 1
    for (int rank = lane_index(); rank - lane_index() < kept; rank += WARP) {
      Key key = rank < kept ? keys[rank] : FAILS;
      u32 passing = __ballot_sync(ALL_LANES, !(key & FAILS));
      __syncwarp();
      if (!(key & FAILS)) keys[left + lanes_before(passing)] = key;
      left += __popc(passing);
    }
    kept = left;
  }

  STEP void copy_to(Candidate* answers) const {
#pragma unroll 1
    for (int rank = threadIdx.x; rank < capacity; rank += THREADS) answers[rank] = candidate(rank);
  }

 private:
  // The thread's index is read anew, or the compiler keeps this address through a walk, and spills.
  STEP void clear_buckets() {
    static_assert(BUCKETS == 2 * THREADS);
    u32 thread;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
    reinterpret_cast<uint2*>(shared.buckets)[thread] = {};
  }

  // Shares the range of the newcomers' distances, waits, and says whether there are any.
  STEP bool publish_range() {
    int low = warp_min(nearest), high = warp_max(furthest);
    nearest = INT_MAX, furthest = INT_MIN;
    if (lane_index() == 0) shared.ranges[warp_index()] = {low, high};
    return __syncthreads_or(low <= high);
  }

  // The least and the greatest distance of the sorted keys and the newcomers.
  STEP float2 range_of_all() const {
    int low = INT_MAX, high = INT_MIN;
    if (kept > 0) low = keys[0] >> 32, high = keys[kept - 1] >> 32;
#pragma unroll
    for (int2 range : shared.ranges) low = min(low, range.x), high = max(high, range.y);
    return {distance_at(low), distance_at(high)};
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
    u32 size = min(__shfl_sync(ALL_LANES, start + sum, WARP - 1), (u32)capacity);
    bool holds_last = start < size && start + sum >= size;
    u32 last_bucket = 8 * threadIdx.x;
#pragma unroll
    for (int i = 0; i < 8; i++) {
      u32 end = start + sizes[i];
      last_bucket += end < size;
      sizes[i] = start;
      start = end;
    }
    if (holds_last) shared.last_bucket = last_bucket;
    own[0] = halves[0], own[1] = halves[1];
    if (threadIdx.x == 0) shared.size = size;
  }

  Shared& shared;
  Key* keys;
  Key* spare;
  int capacity = 0, kept = 0;
  int nearest = INT_MAX, furthest = INT_MIN;  // Of this thread's newcomers.
};
