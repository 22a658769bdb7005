// What a walk remembers of the rows that it has seen, in shared memory.
#pragma once
#include "pool.cuh"

// A power of two of slots for rows.
class RowSlots {
 public:
  STEP RowSlots(u32* slots, int bits) : slots(slots), bits(bits) {}

  // A barrier must separate this from all other use of the slots.
  STEP void clear() {
#pragma unroll 1
    for (int i = threadIdx.x; i < count() / 4; i += THREADS) {
      reinterpret_cast<uint4*>(slots)[i] = {NO_ROW, NO_ROW, NO_ROW, NO_ROW};
    }
  }

  STEP int count() const { return 1 << bits; }

 protected:
  static STEP u32 hash(u32 row) { return row * 0x9e3779b1u; }

  STEP u32* slot(u32 hash) const { return slots + (hash >> (32 - bits)); }

  u32* slots;
  int bits;
};

// Most of the rows that a walk has scored. A row evicts any other from its one slot, so there is no
// probing, and a forgotten row is only scored again. The counterpart is Walk.Visited.
struct Visited : RowSlots {
  using RowSlots::RowSlots;

  STEP bool first_visit(u32 row) { return atomicExch(slot(hash(row)), row) != row; }
};

// The rows that have entered the pool, which keeps a row that is scored again from entering twice.
// When it fills up it forgets all but the pool's rows. That cannot change the hits: a forgotten row
// had lost its place in the pool, and would lose it again.
class Entered : public RowSlots {
 public:
  using RowSlots::RowSlots;

  // All threads call this before they add up to that many rows between them. It leaves half of the
  // slots free that the pool's own rows do not take.
  STEP void make_room(int rows, const Pool& pool) {
    if (used + rows > (count() + pool.size()) / 2) {
      clear();
      __syncthreads();
#pragma unroll 1
      for (int rank = threadIdx.x; rank - lane_index() < pool.size(); rank += THREADS) {
        add(rank < pool.size(), rank < pool.size() ? pool.row(rank) : NO_ROW);
      }
      used = pool.size();
      __syncthreads();
    }
    used += rows;
  }

  // Whole warps call this, and loop together: lanes that left a loop of atomics one by one would
  // not join up again. Double hashing keeps the probes short; an odd stride reaches every slot.
  STEP bool add(bool present, u32 row) {
    u32 at = hash(row), stride = (row * 0x85ebca6bu >> (32 - bits) | 1) << (32 - bits);
    u32 held = row;
    for (bool open = present; __any_sync(ALL_LANES, open); at += stride) {
      if (open) held = atomicCAS(slot(at), NO_ROW, row);
      open = held != NO_ROW && held != row;
    }
    return present && held == NO_ROW;
  }

 private:
  int used = 0;
};
