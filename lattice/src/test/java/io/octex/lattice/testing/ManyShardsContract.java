package io.octex.lattice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.cpu.CpuEngine;
import io.octex.lattice.data.Limits;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Candidates;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Engine;
import io.octex.lattice.engine.MergedHits;
import io.octex.lattice.engine.MergingBatch;
import io.octex.lattice.engine.Part;
import io.octex.lattice.engine.SearchRequest;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.ShardBatch;
import io.octex.lattice.engine.Table;
import io.octex.lattice.filter.ShardFilter;
import io.octex.lattice.fit.Tuning;
import io.octex.lattice.model.Model;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A batch over several shards gives the best of what each gives alone. */
public abstract class ManyShardsContract {
  private static final int[] SHARD_ROWS = {700, 3, 400, 900, 40};

  private static final int[] FLAT_ROWS = {2, 1500};
  private static final List<SearchRequest> REQUESTS =
      List.of(
          new SearchRequest(new Effort(0.2f, 16, 8, 30, 5, 0.2f, 65, 12, 0.1f, false), 10),
          new SearchRequest(Effort.EXACT, 1),
          new SearchRequest(new Effort(16, 16, 9, 600, 600), 500),
          new SearchRequest(Effort.EXACT, Limits.MAX_K),
          new SearchRequest(new Effort(0, 16, 8, 30, 5, 0.2f, 65, 12, 0.1f, false), 10));

  private record Hit(int order, int shard, int row) {}

  protected abstract Engine openEngine();

  /** Three dimensions of few values make many ties between the shards. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void mergesByDistanceThenShardThenRow(int engines) {
    float[][] vectors = Vectors.map(Vectors.bytes(2100, 3, 1), x -> Math.floor(x / 12));
    Model model = Shards.fit(vectors, Metric.L2, Tuning.AUTOMATIC);
    List<float[]> queries = List.of(Arrays.copyOfRange(vectors, 2030, 2060));
    List<Shard> shards = new ArrayList<>();
    List<Shard> alone = new ArrayList<>();
    try (Engine first = openEngine();
        Engine second = openEngine();
        Engine cpu = new CpuEngine(1)) {
      int from = 0;
      for (int rows : SHARD_ROWS) {
        Part part = Shards.part(model, Arrays.copyOfRange(vectors, from, from + rows));
        shards.add(Shards.complete(shards.size() % engines == 0 ? first : second, model, part));
        alone.add(Shards.complete(cpu, model, part));
        from += rows;
      }
      for (int rows : FLAT_ROWS) { // They hold some queries' own vectors, and twins of other rows.
        float[][] some = Arrays.copyOfRange(vectors, 2045 - rows, 2045);
        shards.add(Shards.flat(shards.size() % engines == 0 ? first : second, model, some));
        alone.add(Shards.flat(cpu, model, some));
      }
      try (Batch batch = MergingBatch.overEngines(shards, queries.size() + 2)) {
        batch.load(queries, Batch.OwnRow.FOUND);
        for (SearchRequest request : requests(shards, queries.size())) {
          List<List<Hit>> expected = bestOfEach(alone, queries, request);
          for (int run = 0; run < 3; run++) { // An engine may replay a search that repeats.
            assertThat(hits(batch.start(request).get(), 0)).as("%s", request).isEqualTo(expected);
          }
        }
      } finally {
        shards.forEach(Shard::close);
      }
    }
  }

  @Test
  void aFlatShardGivesTheExactHitsOfAnyOther() {
    float[][] vectors = Vectors.embeddings(700, 37, 1);
    Model model = Shards.fit(vectors, Metric.L2, Tuning.AUTOMATIC).inFloat32();
    Part part = Shards.part(model, vectors);
    List<long[]> hits = new ArrayList<>();
    try (Engine engine = openEngine();
        Shard flat = engine.newFlatShard(model, part.rows());
        Shard other = engine.newShard(model, part.rows())) {
      flat.put(Table.VECTORS, 0, part.vectors());
      part.putInto(other, 0);
      for (Shard shard : List.of(flat, other)) {
        try (ShardBatch batch = shard.newBatch(9)) {
          batch.load(List.of(Vectors.embeddings(9, 37, 2)), Batch.OwnRow.FOUND);
          hits.add(Shards.toArray(batch.search(Effort.EXACT, 300)));
        }
      }
    }
    assertThat(hits.get(0)).isEqualTo(hits.get(1));
  }

  private static List<SearchRequest> requests(List<Shard> shards, int queries) {
    List<SearchRequest> requests = new ArrayList<>(REQUESTS);
    List<List<ShardFilter>> filters =
        shards.stream()
            .map(shard -> new RandomFilters(shard.rows(), true, shard.rows()).filters(queries))
            .toList();
    for (int kind : new int[] {0, 1, 7}) {
      requests.add(
          new SearchRequest(
              Effort.EXACT, 10, filters.stream().map(each -> each.get(kind)).toList()));
    }
    return requests;
  }

  private static List<List<Hit>> bestOfEach(
      List<Shard> shards, List<float[]> queries, SearchRequest request) {
    List<List<List<Hit>>> byShard = new ArrayList<>();

    for (Shard shard : shards) {
      int place = byShard.size();
      try (Batch batch = shard.newBatch(queries.size())) {
        batch.load(queries, Batch.OwnRow.FOUND);

        byShard.add(hits(batch.start(request.forShards(place)).get(), place));
      }
    }
    return IntStream.range(0, queries.size())
        .mapToObj(
            query ->
                byShard.stream()
                    .flatMap(hits -> hits.get(query).stream())
                    .sorted(Comparator.comparingInt(Hit::order))
                    .limit(request.k())
                    .toList())
        .toList();
  }

  private static List<List<Hit>> hits(MergedHits merged, int firstShard) {
    List<List<Hit>> all = new ArrayList<>();
    for (int query = 0; query < merged.queries(); query++) {
      List<Hit> hits = new ArrayList<>();
      for (int rank = 0; rank < merged.k(); rank++) {
        long candidate = merged.candidate(query, rank);
        if (candidate != Candidates.NONE) {
          hits.add(
              new Hit(
                  Candidates.order(candidate),
                  firstShard + merged.shard(query, rank),
                  Candidates.row(candidate)));
        }
      }
      all.add(hits);
    }
    return all;
  }
}
