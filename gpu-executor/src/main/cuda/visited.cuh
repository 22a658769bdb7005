// The rows that one search has seen, in shared memory. The counterpart of Visited.java.
#pragma once
#include "pool.cuh"

// When the set fills up it forgets all but the pool's rows. That cannot change the hits: a
// forgotten row had lost its place in the pool, and would lose it again.
class Visited {
 public:
  STEP Visited(u32* slots, int bits) : slots(slots), bits(bits) {}

  // A barrier must separate this from all other use of the set.
  STEP void clear() {
#pragma unroll 1
    for (int i = threadIdx.x; i < (1 << bits) / 4; i += THREADS) {
      reinterpret_cast<uint4*>(slots)[i] = {NO_ROW, NO_ROW, NO_ROW, NO_ROW};
    }
    used = 0;
  }

  // All threads call this before they visit up to that many rows between them.
  STEP void make_room(int rows, const Pool& pool) {
    if (used + rows <= (7 << bits) / 8) return;
    clear();
    __syncthreads();
#pragma unroll 1
    for (int rank = threadIdx.x; rank < pool.size(); rank += THREADS) first_visit(pool.row(rank));
    used = pool.size();
    __syncthreads();
  }

  // All threads call this with the number of first visits since make_room.
  STEP void count(int rows) { used += rows; }

  // Double hashing keeps the probes short in a crowded set; an odd stride reaches every slot.
  STEP bool first_visit(u32 row) {
    u32 hash = row * 0x9e3779b1u, stride = row * 0x85ebca6bu | 1u << (32 - bits);
    for (stride &= ~0u << (32 - bits);; hash += stride) {
      u32 held = atomicCAS(slots + (hash >> (32 - bits)), NO_ROW, row);
      if (held == NO_ROW || held == row) return held == NO_ROW;
    }
  }

 private:
  u32* slots;
  int bits, used = 0;
};
