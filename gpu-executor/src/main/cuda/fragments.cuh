// From a sketch to its cell in a grid. The counterpart of E8.java and Fragments.java.
#pragma once
#include "common.cuh"

constexpr int COPY_INPUTS = 64;
constexpr int COPY_OUTPUTS = 32;
constexpr int MULTIPLIER_BITS = 16;
constexpr int FRACTION_BITS = 12;
constexpr int ONE = 1 << FRACTION_BITS;
constexpr int DISTANCE_BITS = 16;

// As Copies.java.
struct Copies {
  const int4* matrices;
  const int* shifts;
  const int* multipliers;
  int count;
  int spacings;
};

struct LatticePoint {
  u64 packed;
  int squared_distance;
};

// Rounds each coordinate; if the sum is odd, rounds the least certain one the other way.
STEP LatticePoint nearest_in_coset(const int* x, int half) {
  u64 packed = 0;
  int distance = 0, parity = 0, worst = -1;
#pragma unroll
  for (int i = 0; i < 8; i++) {
    int moved = x[i] - half * (ONE / 2);
    int rounded = (moved + ONE / 2) >> FRACTION_BITS;
    int error = moved - rounded * ONE;
    packed |= (u64)((2 * rounded + half) & 0xff) << (8 * i);
    distance += error * error;
    parity ^= rounded;
    // The size of the error, then the position (the first wins), then the error's sign.
    worst = max(worst, abs(error) << 4 | (7 - i) << 1 | (error < 0));
  }
  if (parity & 1) {
    int shift = 8 * (7 - (worst >> 1 & 7));
    u64 flipped = ((packed >> shift) + (worst & 1 ? -2 : 2)) & 0xff;
    packed = (packed & ~(0xffull << shift)) | flipped << shift;
    distance += ONE * (ONE - 2 * (worst >> 4));
  }
  return {packed, distance};
}

// Whether the nearest point with half coordinates is nearer than the nearest with whole ones. A
// coordinate's distances to a half and to a whole add up to one half, so the squares cancel out.
STEP bool nearer_to_halves(const int* x) {
  int sum = 0, least = ONE, most = 0, half_parity = 0, whole_parity = 0;
#pragma unroll
  for (int i = 0; i < 8; i++) {
    int to_half = abs((x[i] & (ONE - 1)) - ONE / 2);
    sum += to_half, least = min(least, to_half), most = max(most, to_half);
    half_parity ^= x[i], whole_parity ^= x[i] + ONE / 2;
  }
  return sum + (half_parity & ONE ? ONE - 2 * most : 0) <
         2 * ONE + (whole_parity & ONE ? 2 * least : 0);
}

STEP LatticePoint decode(const int* x) { return nearest_in_coset(x, nearer_to_halves(x)); }

// Takes the bits of each byte that the mask lets through. Every thread of a block calls this with
// the same copy.
STEP void project(const uint4* sketch, u32 mask, const Copies& copies, int copy,
                  int (&projected)[COPY_OUTPUTS]) {
  constexpr int LOADS = COPY_INPUTS / 16;
  __shared__ int4 matrix[COPY_OUTPUTS * LOADS];
  for (int i = threadIdx.x; i < COPY_OUTPUTS * LOADS; i += blockDim.x) {
    matrix[i] = copies.matrices[copy * COPY_OUTPUTS * LOADS + i];
  }
  __syncthreads();
#pragma unroll
  for (int j = 0; j < COPY_OUTPUTS; j++) projected[j] = 0;
#pragma unroll
  for (int load = 0; load < LOADS; load++) {
    constexpr u32 MINUS_128 = 0x80808080u;
    uint4 bytes = sketch[load];
#pragma unroll
    for (int j = 0; j < COPY_OUTPUTS; j++) {
      int4 weights = matrix[j * LOADS + load];
      projected[j] = __dp4a(weights.x, (int)((bytes.x & mask) ^ MINUS_128), projected[j]);
      projected[j] = __dp4a(weights.y, (int)((bytes.y & mask) ^ MINUS_128), projected[j]);
      projected[j] = __dp4a(weights.z, (int)((bytes.z & mask) ^ MINUS_128), projected[j]);
      projected[j] = __dp4a(weights.w, (int)((bytes.w & mask) ^ MINUS_128), projected[j]);
    }
  }
}

// The fragment at one spacing, above the distance to the cell's center.
STEP u64 sort_key(const int (&projected)[COPY_OUTPUTS], const Copies& copies, int copy,
                  int spacing) {
  int multiplier = copies.multipliers[copy * copies.spacings + spacing];
  const int* shifts = copies.shifts + copy * COPY_OUTPUTS;
  u64 hash = 0;
  int distance = 0;
#pragma unroll
  for (int block = 0; block < COPY_OUTPUTS; block += 8) {
    int scaled[8];
#pragma unroll
    for (int i = 0; i < 8; i++) {
      long long product = (long long)projected[block + i] * multiplier;
      scaled[i] = (int)(product >> MULTIPLIER_BITS) + __ldg(shifts + block + i);
    }
    LatticePoint point = decode(scaled);
    hash = mix(hash ^ point.packed);
    distance += point.squared_distance;
  }
  return hash << DISTANCE_BITS | min((u32)distance >> 10, (1u << DISTANCE_BITS) - 1);
}

// The sort key that sorts a cell's members from the longest down, as inner product wants.
STEP u64 longest_first(u64 key, float length) {
  return (key | (1 << DISTANCE_BITS) - 1) - (__float_as_uint(length) >> 15);
}

STEP u64 fragment(u64 key) { return key >> DISTANCE_BITS; }
