// Builds a grid's lists from sorted sort keys, and finds a query's lists. The counterpart of
// CpuListSorter.java and Directory.java.
#pragma once
#include "fragments.cuh"
#include "sketches.cuh"

// One grid's directory and lists.
struct Grid {
  const u64* slots;
  const u32* rows;
  u32 homes;
};

// A list that a query is to read: its length above its address. Zero is no list.
struct ListReference {
  static constexpr int ADDRESS_BITS = 56;
  u64 bits;

  STEP int length() const { return bits >> ADDRESS_BITS; }
  STEP const u32* rows() const { return (const u32*)(bits & ((1ull << ADDRESS_BITS) - 1)); }
};

KERNEL make_sort_keys(Sketches sketches, u32 count, Copies copies, int grid, u64* keys, u32* rows) {
  u32 row = min(thread_index(), count - 1);
  int projected[COPY_OUTPUTS];
  project(sketches.at(row), sketches.bits == 4 ? HIGH_NIBBLES : ~0u, copies, grid / copies.spacings,
          projected);
  if (thread_index() >= count) return;
  u64 key = sort_key(projected, copies, grid / copies.spacings, grid % copies.spacings);
  keys[row] = sketches.lengths ? longest_first(key, sketches.lengths[row]) : key;
  rows[row] = row;
}

// Marks where each list starts with 1 << 32 | length, so that one scan numbers both the cells and
// their entries. There is one size more than there are rows, to receive the totals.
KERNEL measure_lists(const u64* keys, u32 count, u32 min_cell, u32 list_length, u64* sizes) {
  u32 first = thread_index();
  if (first > count) return;
  auto in_cell = [&](u32 at) { return at < count && fragment(keys[at]) == fragment(keys[first]); };
  u32 length = 0;
  if (in_cell(first + min_cell - 1) && (first == 0 || !in_cell(first - 1))) {
    while (length < list_length && in_cell(first + length)) length++;
  }
  sizes[first] = length == 0 ? 0 : 1ull << 32 | length;
}

KERNEL gather_lists(const u64* keys, const u32* sorted_rows, u32 count, const u64* before,
                    u64* fragments, u32* starts, u32* rows) {
  u32 first = thread_index();
  if (first > count) return;
  u32 cell = before[first] >> 32, start = (u32)before[first];
  if (first == count) {
    starts[cell] = start;
  } else if (u32 length = (u32)before[first + 1] - start) {
    fragments[cell] = fragment(keys[first]);
    starts[cell] = start;
    for (u32 i = 0; i < length; i++) rows[start + i] = sorted_rows[first + i];
  }
}

STEP ListReference find(const Grid& grid, u64 fragment) {
  constexpr int TAG_SHIFT = 40;
  for (u32 at = __umulhi(fragment >> (32 - DISTANCE_BITS), grid.homes);; at++) {
    u64 slot = grid.slots[at];
    if (slot == 0) return {0};
    if ((slot ^ fragment << TAG_SHIFT) >> TAG_SHIFT == 0) {
      return {(slot >> 32) << ListReference::ADDRESS_BITS | (u64)(grid.rows + (u32)slot)};
    }
  }
}

// A thread for each query and copy: the list of the finest cell that has one.
KERNEL find_lists(const uint4* coordinates, int loads, u32 count, Copies copies, const Grid* grids,
                  int finest_spacing, ListReference* lists) {
  u32 query = min(thread_index(), count - 1);
  int copy = blockIdx.y, projected[COPY_OUTPUTS];
  project(coordinates + (size_t)query * loads, ~0u, copies, copy, projected);
  if (thread_index() >= count) return;
  ListReference list = {0};
  for (int spacing = finest_spacing; spacing < copies.spacings && list.bits == 0; spacing++) {
    u64 key = sort_key(projected, copies, copy, spacing);
    list = find(grids[copy * copies.spacings + spacing], fragment(key));
  }
  lists[(size_t)query * copies.count + copy] = list;
}
