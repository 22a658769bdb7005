package io.octex.lattice.cpu;

import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Batch.OwnRow;
import io.octex.lattice.engine.BatchRequest;
import io.octex.lattice.engine.Candidates;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.MergedHits;
import io.octex.lattice.engine.QueryVectors;
import io.octex.lattice.filter.ShardFilter;
import io.octex.lattice.model.Model;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Searches a shard on the heap: sketch, walk, rerank. */
final class CpuBatch implements Batch {
  private final CpuShard shard;
  private final Model model;
  private final int capacity;
  private final Queue<Walk> walks = new ConcurrentLinkedQueue<>();
  private final Queue<Walk> spareWalks = new ConcurrentLinkedQueue<>();
  private QueryVectors queries = QueryVectors.of(List.of());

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
  }

  @Override
  public Supplier<MergedHits> start(BatchRequest request) {
    List<MergedHits> groups = new ArrayList<>();
    groups.add(new MergedHits(answer(request, 0), null, request.k()));
    for (BatchRequest.Flat flat : request.flat()) {
      CpuBatch beside = new CpuBatch((CpuShard) flat.shard(), capacity);
      beside.load(queries, ownRow);
      groups.add(new MergedHits(beside.answer(request, groups.size()), null, request.k()));
    }
    return () -> MergedHits.withFlat(groups, 1, request.flat());
  }

  @Override
  public Work work() {
    return walks.stream().map(Walk::work).reduce(Work.NONE, Work::plus);
  }

  @Override
  public void close() {}

  private LongBuffer answer(BatchRequest request, int place) {
    ShardFilter filter = request.filter(place);
    if (filter != null && count > 0 && filter.isUniform()) {
      return searchExactly(filter.passingRows(0), request.k());
    }
    if (filter != null) {
      return searchPassing(filter, request.k());
    }
    return request.effort().exact() || shard.isFlat()
        ? searchExactly(null, request.k())
        : walkEach(request.effort(), request.k());
  }

  private LongBuffer walkEach(Effort effort, int k) {
    long[] answers = new long[count * k];
    retireWalks();
    shard
        .workers()
        .forEach(
            count,
            () -> {
              Walk walk = walkFor(effort);
              RowScorer.ByVectors exact = new RowScorer.ByVectors(shard);
              return query -> {
                float[] prepared = prepare(query);

                walk.run(prepared, findOwnRow(prepared), ownRow);
                nearest(exact, prepared, walk.shortlist(), Candidates.NO_ROW, k)
                    .copyTo(answers, query * k);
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

  private static Pool nearest(
      RowScorer.ByVectors scorer, float[] query, int[] rows, int hiddenRow, int k) {
    Pool best = new Pool(k);
    scorer.load(query, new byte[0]);
    scorer.admit(rows, rows.length, hiddenRow, best);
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
            () -> {
              RowScorer.ByVectors exact = new RowScorer.ByVectors(shard);
              return query -> {
                float[] prepared = prepare(query);
                nearest(exact, prepared, filter.passingRows(query), hiddenOwnRow(prepared), k)
                    .copyTo(answers, query * k);
              };
            });
    return LongBuffer.wrap(answers);
  }

  private LongBuffer searchExactly(int @Nullable [] selected, int k) {
    retireWalks();
    float[][] prepared = IntStream.range(0, count).mapToObj(this::prepare).toArray(float[][]::new);
    int[] hiddenRows = Arrays.stream(prepared).mapToInt(this::hiddenOwnRow).toArray();
    Pool[] pools = new CpuExactScan(shard, selected, prepared, hiddenRows, k).nearest();
    long[] answers = new long[count * k];
    for (int query = 0; query < count; query++) {
      pools[query].copyTo(answers, query * k);
    }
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
