// From users' vectors to the index's space. The counterpart of VectorFormat.java.
#pragma once

#include <cfloat>

#include "vectors.cuh"

// The ordinals of Metric.java.
enum Metric : int { L2, COSINE, IP };

// As VectorFormat.java. A prepared query takes `stride` floats, with zeros beyond its dimension.
struct VectorFormat {
  const float* origin;
  double scale;
  int dimension;
  int stride;
  Metric metric;
  ElementType type;
};

STEP double length(const float* vector, int dimension) {
  double sum = 0;
  for (int i = lane_index(); i < dimension; i += WARP) sum += (double)vector[i] * vector[i];
  return sqrt(lanes_sum<WARP>(sum));
}

STEP float round(ElementType type, float value) {
  if (type == UINT8) return rintf(fmaxf(0, fminf(255, value)));
  if (type == FLOAT16) return __half2float(__float2half_rn(fmaxf(-65504, fminf(65504, value))));
  return value;
}

STEP u64 hash_element(int position, float value) {
  return mix((u64)position << 32 | __float_as_uint(value + 0.f));
}

// A shard's fingerprints, and where its queries' own rows go.
struct OwnRows {
  const u64* fingerprints;
  u32* of_queries;
  u32 rows;
};

// The first row with this fingerprint. A warp narrows the range 32-fold with each read.
STEP u32 find_own_row(const u64* fingerprints, u32 rows, u64 fingerprint) {
  u32 low = 0;
  for (u32 high = rows; low < high;) {
    u32 stride = (high - low + WARP - 1) / WARP, at = low + lane_index() * stride;
    int below = __popc(__ballot_sync(ALL_LANES, at < high && fingerprints[at] < fingerprint));
    high = min(high, low + below * stride);
    if (below > 0) low += (below - 1) * stride + 1;
  }
  return low < rows && fingerprints[low] == fingerprint ? low : NO_ROW;
}

// A warp for each query.
KERNEL measure_lengths(const float* queries, u32 count, int dimension, double* lengths) {
  size_t query = thread_index() / WARP;
  if (query >= count) return;
  double found = length(queries + query * dimension, dimension);
  if (lane_index() == 0) lengths[query] = found;
}

// A warp for each query: maps it to the index's space, finds the factor that it is sketched with,
// and, in each shard, the row that stores it.
KERNEL prepare_queries(const float* __restrict__ queries, u32 count, VectorFormat format,
                       const OwnRows* own_rows, int shards, int finds_own_rows,
                       float* __restrict__ prepared, float* factors) {
  u32 query = thread_index() / WARP;
  if (query >= count) return;
  const float* vector = queries + (size_t)query * format.dimension;
  float* mapped = prepared + (size_t)query * format.stride;
  double factor = format.metric == COSINE ? 1 / length(vector, format.dimension) : 1;
  u64 fingerprint = 0;
  double squares = 0;
#pragma unroll 4
  for (int i = lane_index(); i < format.stride; i += WARP) {
    float value = 0;
    if (i < format.dimension) {
      value = (float)((vector[i] * factor - __ldg(format.origin + i)) * format.scale);
      fingerprint += hash_element(i, round(format.type, value));
    }
    squares += (double)value * value;
    mapped[i] = value;
  }
  float inverse =
      format.metric == IP ? fmin((double)FLT_MAX, 1 / sqrt(lanes_sum<WARP>(squares))) : 1;
  if (lane_index() == 0) factors[query] = inverse;
  fingerprint = lanes_sum<WARP>(fingerprint);
  for (int shard = 0; shard < shards; shard++) {
    OwnRows own = own_rows[shard];
    u32 row = finds_own_rows ? find_own_row(own.fingerprints, own.rows, fingerprint) : NO_ROW;
    if (lane_index() == 0) own.of_queries[query] = row;
  }
}
