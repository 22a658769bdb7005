// One block answers one query. The counterpart of CpuBatch.java.
#pragma once
#include "walk.cuh"

// The pool's keys, then the staged query, whose room a walk first uses for its sets of rows and its
// starts. It is sized by WalkMemory.java and SearchKernels.java.
extern __shared__ __align__(16) u32 block_memory[];

STEP Key* pool_memory() { return reinterpret_cast<Key*>(block_memory); }

template <typename T>
STEP T* memory_after_pool(int room) {
  return reinterpret_cast<T*>(pool_memory() + 2 * (room + CHUNK));
}

// The pools of the largest k do not fit in shared memory. They lie at `spilled`, if that is given.
STEP Key* pool_memory(Key* spilled, int k) {
  size_t block = (size_t)blockIdx.x * gridDim.y + blockIdx.y;
  return spilled ? spilled + block * 2 * (k + CHUNK) : pool_memory();
}

template <typename T>
STEP T* memory_after_pool(Key* spilled, int k) {
  return spilled ? reinterpret_cast<T*>(block_memory) : memory_after_pool<T>(k);
}

STEP void give_up(Candidate* answers, int k) {
  for (int rank = threadIdx.x; rank < k; rank += THREADS) answers[rank] = UNSURE;
}

// Four threads share a row, and take turns at its cache lines.
STEP void prefetch_vectors(const Pool& pool, const Vectors& vectors, int count) {
  constexpr int LINE_TURNS = LINE_BYTES / sizeof(uint4);
#pragma unroll 1
  for (int rank = threadIdx.x / 4; rank < count; rank += THREADS / 4) {
    const uint4* vector = vectors.at(pool.row(rank));
#pragma unroll 1
    for (int turn = threadIdx.x % 4 * LINE_TURNS; turn < vectors.turns; turn += 4 * LINE_TURNS) {
      prefetch(vector + turn);
    }
  }
}

// Replaces the pool with the k nearest, by exact distance, of its first rows.
STEP void rerank(Pool& pool, const float4* prepared, float4* query, const Vectors& vectors,
                 int count, int k) {
  if (vectors.on_device) prefetch_vectors(pool, vectors, count);
  stage_query(prepared, vectors, query);
  u32* shortlist = pool.scratch();

#pragma unroll 1
  for (int rank = threadIdx.x; rank < count; rank += THREADS) shortlist[rank] = pool.row(rank);
  pool.reset(k);
  __syncthreads();
  ByVectors{vectors, query}.score(shortlist, count, pool);
  pool.merge();
}

// As Batch.Work.
struct Work {
  u32 expansions, reranked, rows_scored;
};

// Where a search leaves k candidates for each query, and what the query read.
struct Answers {
  Candidate* candidates;
  Work* work;
  int k;
};

// The room of a walk's pool, and the sizes of its two sets of rows as powers of two. As in
// WalkMemory.java.
struct WalkMemory {
  int room, visited_bits, entered_bits;
};

// Without a rerank, the answer is the whole pool, and k is its size. Without vectors, it is the
// rows that the caller is to rerank. The walk's own shared memory starts so many words after the
// pool.
template <bool FILTERED, typename Scorer>
STEP void search(const Scorer& scorer, const Graph& graph, const Vectors& vectors,
                 const Queries& queries, const Effort& effort, const Filter& filter,
                 WalkMemory memory, int skipped_words, const Answers& answers) {
  __shared__ Pool::Shared pool_shared;
  __shared__ typename Walk<Scorer, FILTERED>::Shared walk_shared;
  size_t query = blockIdx.x;
  int room = memory.room;
  u32* slots = memory_after_pool<u32>(room) + skipped_words;
  Pool pool(pool_shared, pool_memory(), room);
  Visited visited(slots, memory.visited_bits);
  Entered entered(slots + visited.count(), memory.entered_bits);
  Walk<Scorer, FILTERED> walk(scorer, graph, queries, effort, filter, walk_shared, pool, visited,
                              entered, slots + visited.count() + entered.count());
  uint2 work = walk.run();
  bool sure = !FILTERED || walk.keep_passing();
  int depth = effort.rerank > 0 ? walk.rerank_depth() : 0;
  if (threadIdx.x == 0) answers.work[query] = {work.x, (u32)depth, work.y};
  if (!sure) return give_up(answers.candidates + query * answers.k, answers.k);
  if (effort.rerank > 0 && vectors.chunks) {
    rerank(pool, queries.vector(), memory_after_pool<float4>(room), vectors, depth, answers.k);
  } else if (effort.rerank > 0) {
    pool.trimmed_to(depth);
  }
  pool.copy_to(answers.candidates + query * answers.k);
}

// A walk on full vectors. In a self-search, rows with a mark in `skipped` do not search.
template <bool FILTERED>
STEP void search_vectors(const u8* skipped, int staged_words, const Graph& graph,
                         const Vectors& vectors, const Queries& queries, const Effort& effort,
                         const Filter& filter, WalkMemory memory, const Answers& answers) {
  float4* query = memory_after_pool<float4>(memory.room);
  if (queries.own_rows) {
    stage_query(queries.vector(), vectors, query);
  } else if (skipped[queries.own_row()]) {
    return;
  } else {
    stage_row(queries.own_row(), vectors, query);
  }
  search<FILTERED>(ByVectors{vectors, query}, graph, vectors, queries, effort, filter, memory,
                   staged_words, answers);
}

#define VECTORS_KERNEL(FILTERED)                                                             \
  KERNEL __launch_bounds__(THREADS) search_vectors_##FILTERED(                               \
      const u8* skipped, int staged_words, Graph graph, Vectors vectors, Queries queries,    \
      Effort effort, Filter filter, WalkMemory memory, Answers answers) {                    \
    search_vectors<FILTERED>(skipped, staged_words, graph, vectors, queries, effort, filter, \
                             memory, answers);                                               \
  }

VECTORS_KERNEL(false)
VECTORS_KERNEL(true)

// Kernels for each of Settings.SKETCH_WIDTHS. BLOCKS to a multiprocessor bounds their registers.
#define SEARCH_KERNEL(WIDTH, BITS, FILTERED, BLOCKS)                                               \
  KERNEL __launch_bounds__(THREADS, BLOCKS) search_##WIDTH##_##BITS##_##FILTERED(                  \
      Sketches sketches, Graph graph, Vectors vectors, Queries queries, Effort effort,             \
      Filter filter, WalkMemory memory, Answers answers) {                                         \
    BySketches<WIDTH, BITS> scorer(sketches,                                                       \
                                   queries.coordinates + (size_t)blockIdx.x * (WIDTH / 2 / BITS)); \
    search<FILTERED>(scorer, graph, vectors, queries, effort, filter, memory, 0, answers);         \
  }
#define SEARCH_KERNELS(WIDTH, BLOCKS)    \
  SEARCH_KERNEL(WIDTH, 4, false, BLOCKS) \
  SEARCH_KERNEL(WIDTH, 8, false, BLOCKS) \
  SEARCH_KERNEL(WIDTH, 4, true, BLOCKS) SEARCH_KERNEL(WIDTH, 8, true, BLOCKS)

SEARCH_KERNELS(64, 8)
SEARCH_KERNELS(96, 8)
SEARCH_KERNELS(128, 8)
SEARCH_KERNELS(256, 8)
SEARCH_KERNELS(384, 5)
SEARCH_KERNELS(512, 6)

// Those for CoarseSketches.java.
#define COARSE_KERNELS(WIDTH, BLOCKS) \
  SEARCH_KERNEL(WIDTH, 2, false, BLOCKS) SEARCH_KERNEL(WIDTH, 2, true, BLOCKS)

COARSE_KERNELS(128, 6)
COARSE_KERNELS(192, 6)
COARSE_KERNELS(256, 6)
