// Full vectors and exact distances to them. The counterpart of Distances.java.
#pragma once

#include <cuda_fp16.h>

#include "common.cuh"

// The lanes that share one full vector, taking turns at 16 bytes.
constexpr int VECTOR_LANES = 8;

// A shard's full vectors, each padded with zeros to a whole number of 16-byte turns. They come in
// chunks, in GPU or host memory. As VectorStore.java.
struct Vectors {
  const uint4* const* chunks;
  int chunk_bits;
  int turns;
  ElementType type;
  int product;  // Whether the distance is the negated inner product.
  int on_device;

  STEP const uint4* at(u32 row) const {
    return chunks[row >> chunk_bits] + (size_t)(row & ((1u << chunk_bits) - 1)) * turns;
  }
};

// Value i of a full vector.
STEP float value_at(const uint4* vector, ElementType type, int i) {
  return type == UINT8     ? reinterpret_cast<const u8*>(vector)[i]
         : type == FLOAT16 ? __half2float(reinterpret_cast<const half*>(vector)[i])
                           : reinterpret_cast<const float*>(vector)[i];
}

// Copies a query to shared memory, four values a load. A turn takes up to four loads of it, and
// they are interleaved so that in each the lanes read neighboring addresses. A barrier must follow.
template <typename Load>
STEP void stage(const Vectors& like, float4* staged, Load values) {
  int load_bits = like.type == UINT8 ? 2 : like.type == FLOAT16 ? 1 : 0;
#pragma unroll 2
  for (int load = threadIdx.x; load < like.turns << load_bits; load += blockDim.x) {
    int turn = load >> load_bits, round = turn / VECTOR_LANES;
    int step = (round << load_bits) + (load & ((1 << load_bits) - 1));
    staged[step * VECTOR_LANES + turn % VECTOR_LANES] = values(load);
  }
}

STEP void stage_query(const float4* prepared, const Vectors& like, float4* staged) {
  stage(like, staged, [&](int load) { return __ldg(prepared + load); });
}

STEP void stage_row(u32 row, const Vectors& vectors, float4* staged) {
  auto value = [&](int i) { return value_at(vectors.at(row), vectors.type, i); };
  stage(vectors, staged, [&](int load) {
    return float4{value(4 * load), value(4 * load + 1), value(4 * load + 2), value(4 * load + 3)};
  });
}

template <bool PRODUCT>
STEP float add_term(float sum, float query, float value) {
  float difference = query - value;
  return PRODUCT ? fmaf(-query, value, sum) : fmaf(difference, difference, sum);
}

template <bool PRODUCT>
STEP float add_terms(float sum, const float4* query, float4 values) {
  float4 own = *query;
  sum = add_term<PRODUCT>(sum, own.x, values.x);
  sum = add_term<PRODUCT>(sum, own.y, values.y);
  sum = add_term<PRODUCT>(sum, own.z, values.z);
  return add_term<PRODUCT>(sum, own.w, values.w);
}

// Puts each byte into the mantissa of 2^23, which is several times faster than converting it.
STEP float4 decode_bytes(u32 word) {
  auto decode = [&](int i) {
    return __uint_as_float(__byte_perm(word, 0x4b000000, 0x7440 + i)) - 0x1p23f;
  };
  return {decode(0), decode(1), decode(2), decode(3)};
}

STEP float4 decode_halves(u32 first, u32 second) {
  float2 low = __half22float2(reinterpret_cast<const half2&>(first));
  float2 high = __half22float2(reinterpret_cast<const half2&>(second));
  return {low.x, low.y, high.x, high.y};
}

// The loads of a staged query that one turn takes.
template <ElementType TYPE>
constexpr int TURN_LOADS = TYPE == UINT8     ? 4
                           : TYPE == FLOAT16 ? 2
                                             : 1;

template <ElementType TYPE, bool PRODUCT>
STEP float add_turn(float sum, const float4* query, uint4 stored) {
  if constexpr (TYPE == UINT8) {
    sum = add_terms<PRODUCT>(sum, query, decode_bytes(stored.x));
    sum = add_terms<PRODUCT>(sum, query + VECTOR_LANES, decode_bytes(stored.y));
    sum = add_terms<PRODUCT>(sum, query + 2 * VECTOR_LANES, decode_bytes(stored.z));
    return add_terms<PRODUCT>(sum, query + 3 * VECTOR_LANES, decode_bytes(stored.w));
  } else if constexpr (TYPE == FLOAT16) {
    sum = add_terms<PRODUCT>(sum, query, decode_halves(stored.x, stored.y));
    return add_terms<PRODUCT>(sum, query + VECTOR_LANES, decode_halves(stored.z, stored.w));
  } else {
    return add_terms<PRODUCT>(sum, query, reinterpret_cast<const float4&>(stored));
  }
}

template <ElementType TYPE, bool PRODUCT>
STEP float lane_distance(const float4* query, const uint4* vector, int turns) {
  float sum = 0;
  query += threadIdx.x % VECTOR_LANES;
#pragma unroll 2
  for (int turn = threadIdx.x % VECTOR_LANES; turn < turns; turn += VECTOR_LANES) {
    sum = add_turn<TYPE, PRODUCT>(sum, query, __ldg(vector + turn));
    query += TURN_LOADS<TYPE> * VECTOR_LANES;
  }
  return sum;
}

template <bool PRODUCT>
STEP float lane_distance(const float4* query, const uint4* vector, int turns, ElementType type) {
  return type == UINT8     ? lane_distance<UINT8, PRODUCT>(query, vector, turns)
         : type == FLOAT16 ? lane_distance<FLOAT16, PRODUCT>(query, vector, turns)
                           : lane_distance<FLOAT32, PRODUCT>(query, vector, turns);
}

// Whole warps call this, each run of VECTOR_LANES lanes with one vector, or with null for none.
STEP float exact_distance(const float4* query, const uint4* vector, const Vectors& like) {
  int turns = vector ? like.turns : 0;
  return lanes_sum<VECTOR_LANES>(like.product
                                     ? lane_distance<true>(query, vector, turns, like.type)
                                     : lane_distance<false>(query, vector, turns, like.type));
}
