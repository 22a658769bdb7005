package io.octex.lattice.cpu;

import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Batch.OwnRow;
import io.octex.lattice.engine.Candidates;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.MergedHits;
import io.octex.lattice.engine.QueryVectors;
import io.octex.lattice.engine.SearchRequest;
import io.octex.lattice.engine.ShardBatch;
import io.octex.lattice.filter.ShardFilter;
import io.octex.lattice.model.Model;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Searches a shard on the heap: sketch, walk, rerank. */
final class CpuBatch implements ShardBatch {
  private final CpuShard shard;
  private final Model model;
  private final int capacity;
  private final Queue<Walk> walks = new ConcurrentLinkedQueue<>();
  private final Queue<Walk> spareWalks = new ConcurrentLinkedQueue<>();
  private QueryVectors queries = QueryVectors.of(List.of());
  private int[][] hidden = {};
  private int count;
  private OwnRow ownRow = OwnRow.FOUND;

  CpuBatch(CpuShard shard, int capacity) {
    this.shard = shard;
    this.capacity = capacity;
    model = shard.model();
  }

  @Override
  public void load(QueryVectors queries, OwnRow ownRow) {
    Objects.checkFromIndexSize(0, queries.count(), capacity);
    this.queries = queries;
    this.ownRow = ownRow;
    count = queries.count();
    hidden = new int[count][];
    Arrays.fill(hidden, new int[0]);
  }

  @Override
  public void hide(int[][] rows) {
    hidden = rows;
  }

  @Override
  public Supplier<MergedHits> start(SearchRequest request) {
    MergedHits hits = new MergedHits(answer(request), null, request.k());
    return () -> hits;
  }

  @Override
  public LongBuffer searchEuclidean(int k) {
    return searchExactly(null, Metric.L2, k);
  }

  @Override
  public LongBuffer walk(Effort effort) {
    return walkEach(effort.withRerank(0, 0), effort.pool(), false);
  }

  @Override
  public Work work() {
    return walks.stream().map(Walk::work).reduce(Work.NONE, Work::plus);
  }

  @Override
  public void close() {}

  private LongBuffer answer(SearchRequest request) {
    Metric metric = model.format().metric();
    ShardFilter filter = request.filter(0);
    if (filter != null && count > 0 && filter.isUniform()) {
      return searchExactly(filter.passingRows(0), metric, request.k());
    }
    if (filter != null) {
      return searchPassing(filter, request.k());
    }
    return request.effort().exact() || shard.isFlat()
        ? searchExactly(null, metric, request.k())
        : walkEach(request.effort(), request.k(), true);
  }

  private LongBuffer walkEach(Effort effort, int k, boolean reranks) {
    long[] answers = new long[count * k];
    retireWalks();
    shard
        .workers()
        .forEach(
            count,
            () -> {
              Walk walk = walkFor(effort);
              return query -> {
                float[] prepared = prepare(query);

                Pool pool = walk.run(prepared, findOwnRow(prepared), ownRow, hidden[query]);
                Pool best = reranks ? rerank(prepared, pool.rows(walk.rerankDepth()), k) : pool;
                best.copyTo(answers, query * k);
              };
            });
    return LongBuffer.wrap(answers);
  }

  /** Setting up a walk costs as much as a short search, so those of the last one are used again. */
  private Walk walkFor(Effort effort) {
    Walk spare = spareWalks.poll();
    Walk walk =
        spare != null && spare.restartFor(effort)
            ? spare
            : new Walk(shard, Graph.of(shard), effort);
    walks.add(walk);
    return walk;
  }

  private void retireWalks() {
    spareWalks.addAll(walks);
    walks.clear();
  }

  private Pool rerank(float[] query, int[] rows, int k) {
    RowScorer scorer = new RowScorer.ByVectors(shard);
    scorer.load(query, new byte[0]);
    float[] distances = new float[rows.length];
    scorer.score(rows, rows.length, distances);
    Pool best = new Pool(k);
    for (int i = 0; i < rows.length; i++) {
      best.admit(Candidates.of(distances[i], rows[i]));
    }
    return best;
  }

  /** Each query is compared with the rows that pass for it. */
  private LongBuffer searchPassing(ShardFilter filter, int k) {
    long[] answers = new long[count * k];
    retireWalks();
    shard
        .workers()
        .forEach(
            count,
            () ->
                query -> {
                  float[] prepared = prepare(query);
                  int hiddenRow = hiddenOwnRow(prepared);
                  int[] rows =
                      Arrays.stream(filter.passingRows(query))
                          .filter(row -> row != hiddenRow)
                          .toArray();
                  rerank(prepared, rows, k).copyTo(answers, query * k);
                });
    return LongBuffer.wrap(answers);
  }

  /** Each thread scans the shard once, for its share of the queries. */
  private LongBuffer searchExactly(int @Nullable [] selected, Metric metric, int k) {
    long[] answers = new long[count * k];
    int share = Math.max(1, (count + shard.workers().threads() - 1) / shard.workers().threads());
    retireWalks();
    shard
        .workers()
        .forEach(
            (count + share - 1) / share,
            () ->
                part -> {
                  int first = part * share;
                  float[][] prepared =
                      IntStream.range(first, Math.min(count, first + share))
                          .mapToObj(this::prepare)
                          .toArray(float[][]::new);
                  int[] ownRows = Arrays.stream(prepared).mapToInt(this::hiddenOwnRow).toArray();
                  Pool[] pools = ExactScan.nearest(shard, selected, metric, prepared, ownRows, k);
                  for (int i = 0; i < pools.length; i++) {
                    pools[i].copyTo(answers, (first + i) * k);
                  }
                });
    return LongBuffer.wrap(answers);
  }

  private float[] prepare(int query) {
    float[] prepared = new float[model.dimension()];
    model.format().prepare(queries.get(query, prepared), 0, prepared);
    return prepared;
  }

  private int hiddenOwnRow(float[] prepared) {
    return ownRow == OwnRow.HIDDEN ? findOwnRow(prepared) : Candidates.NO_ROW;
  }

  private int findOwnRow(float[] prepared) {
    return !shard.isFlat() && ownRow.matters(model.format().metric())
        ? shard.findOwnRow(model.format().fingerprint(prepared))
        : Candidates.NO_ROW;
  }
}
