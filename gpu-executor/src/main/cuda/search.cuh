// One block answers one query. The twin of CpuBatch.java.
#pragma once
#include "vectors.cuh"
#include "walk.cuh"

// A batch of queries. In a self-search they are the rows from first_own_row, and own_rows is null.
struct Queries {
  const uint4* coordinates;
  const ListReference* lists;
  const float4* prepared;
  const u32* own_rows;
  u32 first_own_row;
  int hide_own_row;
  int stride;

  STEP u32 own_row() const { return own_rows ? own_rows[blockIdx.x] : first_own_row + blockIdx.x; }
  STEP const float4* vector() const { return prepared + (size_t)blockIdx.x * (stride / 4); }
};

// The pool's keys, then the staged query, whose room a walk first uses for its visited set and its
// starts. It is sized by SearchKernels.java.
extern __shared__ __align__(16) u32 block_memory[];

STEP Key* pool_memory() { return reinterpret_cast<Key*>(block_memory); }

template <typename T>
STEP T* memory_after_pool(int room) {
  return reinterpret_cast<T*>(pool_memory() + 2 * (room + CHUNK));
}

// A row and its full vector. One with a null vector is passed over.
struct RowVector {
  u32 row;
  const uint4* vector;
};

// Offers count rows to the pool with their exact distances, and merges.
template <typename RowAt>
STEP void admit_exactly(Pool& pool, const float4* query, const Vectors& like, int count,
                        RowAt row_at) {
  Key bar = pool.bar();

#pragma unroll 1
  for (int first = 0; first < count; first += THREADS / VECTOR_LANES) {
    int at = first + threadIdx.x / VECTOR_LANES;
    RowVector own = at < count ? row_at(at) : RowVector{};
    float distance = exact_distance(query, own.vector, like);
    if (threadIdx.x % VECTOR_LANES == 0 && own.vector) pool.admit(distance, own.row, bar);
  }
  pool.merge();
}

// Replaces the pool with the k nearest, by exact distance, of its first rows.
STEP void rerank(Pool& pool, const float4* prepared, float4* query, const Vectors& vectors,
                 int rows, int k) {
  stage_query(prepared, vectors, query);
  u32* shortlist = pool.scratch();
  int count = min(rows, pool.size());

#pragma unroll 1
  for (int rank = threadIdx.x; rank < count; rank += THREADS) shortlist[rank] = pool.row(rank);
  pool.reset(k);
  __syncthreads();
  admit_exactly(pool, query, vectors, count, [&](int rank) {
    return RowVector{shortlist[rank], vectors.at(shortlist[rank])};
  });
}

// Where a search leaves k candidates for each query, and what the query read.
struct Answers {
  Candidate* candidates;
  uint2* work;
  int k;
};

// With no rerank the answer is the pool itself, and k is its size.
template <int WIDTH, int BITS>
STEP void search(const Sketches& sketches, const Graph& graph, const Vectors& vectors,
                 const Queries& queries, const Effort& effort, int visited_bits,
                 const Answers& answers) {
  __shared__ Pool::Shared pool_shared;
  __shared__ typename Walk<WIDTH, BITS>::Shared walk_shared;
  size_t query = blockIdx.x;
  int room = max(effort.pool, answers.k);
  u32* slots = memory_after_pool<u32>(room);
  Pool pool(pool_shared, pool_memory(), room);
  Walk<WIDTH, BITS> walk(sketches, graph, effort, walk_shared, pool, Visited(slots, visited_bits),
                         slots + (1 << visited_bits));

  uint2 work = walk.run(queries.coordinates + query * (WIDTH / 2 / BITS),
                        queries.lists + query * graph.copies, queries.own_row(),
                        queries.hide_own_row, !queries.own_rows);
  if (effort.rerank > 0) {
    rerank(pool, queries.vector(), memory_after_pool<float4>(room), vectors, effort.rerank,
           answers.k);
  }
  pool.copy_to(answers.candidates + query * answers.k);
  if (threadIdx.x == 0) answers.work[query] = work;
}

// Kernels for each of Settings.SKETCH_WIDTHS. BLOCKS to a multiprocessor bounds their registers.
#define SEARCH_KERNEL(WIDTH, BITS, BLOCKS)                                                      \
  KERNEL __launch_bounds__(THREADS, BLOCKS)                                                     \
      search_##WIDTH##_##BITS(Sketches sketches, Graph graph, Vectors vectors, Queries queries, \
                              Effort effort, int visited_bits, Answers answers) {               \
    search<WIDTH, BITS>(sketches, graph, vectors, queries, effort, visited_bits, answers);      \
  }
#define SEARCH_KERNELS(WIDTH, BLOCKS) \
  SEARCH_KERNEL(WIDTH, 4, BLOCKS) SEARCH_KERNEL(WIDTH, 8, BLOCKS)

SEARCH_KERNELS(64, 8)
SEARCH_KERNELS(96, 8)
SEARCH_KERNELS(128, 8)
SEARCH_KERNELS(256, 8)
SEARCH_KERNELS(384, 5)
SEARCH_KERNELS(512, 6)
