// From prepared queries to their sketches' coordinates: a matrix product whose sums go in order of
// dimension. The counterpart of Sketcher.java.
#pragma once

#include "queries.cuh"

// As Sketcher.java, with zeros for the dimensions that pad it to whole tiles.
struct Sketcher {
  const float4* mean;
  const float4* basis;
  const float4* offsets;
  int quads;  // Of coordinates.
};

// A block takes so many queries and quads of coordinates. As in GpuQueries.java.
constexpr int SKETCH_THREADS = 4 * WARP;
constexpr int TILE_QUERIES = 32;
constexpr int TILE_QUADS = 32;
constexpr int TILE_DIMENSIONS = 16;

// A block's share of both matrices, for a run of dimensions.
struct SketchTile {
  float4 weights[TILE_DIMENSIONS][TILE_QUADS];
  float4 centered[TILE_QUERIES][TILE_DIMENSIONS / 4 + 1];  // One spare, to spread over the banks.
};

// What one thread carries into a tile: four values of a query, and four quads of weights.
struct TileShare {
  float4 values, mean, weights[4];

  STEP void fetch(const float* query, const Sketcher& sketcher, int first) {
    int dimension = first + threadIdx.x % 4 * 4;
    values = __ldg(reinterpret_cast<const float4*>(query + dimension));
    mean = __ldg(sketcher.mean + dimension / 4);
    int quad = min(blockIdx.y * TILE_QUADS + lane_index(), sketcher.quads - 1);
#pragma unroll
    for (int i = 0; i < 4; i++) {
      weights[i] = __ldg(sketcher.basis + (first + 4 * i + warp_index()) * sketcher.quads + quad);
    }
  }

  STEP void put(SketchTile& tile, float factor) const {
    tile.centered[threadIdx.x / 4][threadIdx.x % 4] = {
        values.x * factor - mean.x, values.y * factor - mean.y, values.z * factor - mean.z,
        values.w * factor - mean.w};
#pragma unroll
    for (int i = 0; i < 4; i++) tile.weights[4 * i + warp_index()][lane_index()] = weights[i];
  }
};

// One thread's sums: one quad of coordinates, for every fourth query of the block.
struct SketchSums {
  static constexpr int QUERIES = TILE_QUERIES / 4;
  float4 sums[QUERIES];

  // Lanes 0 and 1 share their quad, and lanes 0 and 2 their queries, and so on. Shared memory
  // serves 16-byte loads twice as fast when lanes pair up in either way.
  static STEP int quad() { return warp_index() * 8 + lane_index() / 2 % 8; }

  static STEP int query(int i) { return 4 * i + lane_index() / 16 * 2 + lane_index() % 2; }

  static STEP void add(float4& sum, float value, float4 weights) {
    sum = {fmaf(value, weights.x, sum.x), fmaf(value, weights.y, sum.y),
           fmaf(value, weights.z, sum.z), fmaf(value, weights.w, sum.w)};
  }

  STEP void add(const SketchTile& tile) {
#pragma unroll
    for (int first = 0; first < TILE_DIMENSIONS; first += 4) {
#pragma unroll
      for (int i = 0; i < QUERIES; i++) {
        float4 values = tile.centered[query(i)][first / 4];
        add(sums[i], values.x, tile.weights[first][quad()]);
        add(sums[i], values.y, tile.weights[first + 1][quad()]);
        add(sums[i], values.z, tile.weights[first + 2][quad()]);
        add(sums[i], values.w, tile.weights[first + 3][quad()]);
      }
    }
  }

  STEP uchar4 bytes(int i) const {
    auto byte = [](float sum) { return (u8)max(0, min(255, __float2int_rz(sum))); };
    return {byte(sums[i].x), byte(sums[i].y), byte(sums[i].z), byte(sums[i].w)};
  }
};

// The next tile is on its way from memory while the block sums the last.
KERNEL __launch_bounds__(SKETCH_THREADS, 5)
    sketch_queries(const float* prepared, const float* factors, u32 count, VectorFormat format,
                   Sketcher sketcher, uchar4* coordinates) {
  __shared__ SketchTile tiles[2];
  u32 first_query = blockIdx.x * TILE_QUERIES;
  u32 carried = min(first_query + threadIdx.x / 4, count - 1);
  const float* query = prepared + (size_t)carried * format.stride;
  float factor = factors[carried];
  int quad = blockIdx.y * TILE_QUADS + SketchSums::quad();
  SketchSums sums;
  for (float4& sum : sums.sums) sum = sketcher.offsets[min(quad, sketcher.quads - 1)];

  TileShare share;
  share.fetch(query, sketcher, 0);
  for (int first = 0; first < format.dimension; first += TILE_DIMENSIONS) {
    SketchTile& tile = tiles[first / TILE_DIMENSIONS % 2];
    share.put(tile, factor);
    __syncthreads();
    if (first + TILE_DIMENSIONS < format.dimension) {
      share.fetch(query, sketcher, first + TILE_DIMENSIONS);
    }
    sums.add(tile);
  }
#pragma unroll
  for (int i = 0; i < SketchSums::QUERIES; i++) {
    size_t own = first_query + SketchSums::query(i);
    if (own < count && quad < sketcher.quads)
      coordinates[own * sketcher.quads + quad] = sums.bytes(i);
  }
}
