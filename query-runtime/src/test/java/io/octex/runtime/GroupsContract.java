package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.Metric;
import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Searches for one hit of each group, against brute force, on either engine. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class GroupsContract {
  private static final int DIMENSION = 48;
  private static final int UPSERTED = 400;
  private static final int DELETED = 300;

  /** A document's chunks lie around one point, so they crowd out the other documents. */
  private final List<float[]> vectors = new ArrayList<>();

  private final List<Long> docs = new ArrayList<>();
  private final float[][] centers = Vectors.embeddings(2500, DIMENSION, 1);
  private final Random random = new Random(1);
  private float[][] queries;
  private Indexes indexes;
  private OctexIndex index;

  abstract OpenOptions options();

  @BeforeAll
  void open(@TempDir Path folder) throws IOException {
    for (int doc = 0; doc < centers.length; doc++) {
      int chunks = doc == 0 ? 10_000 : doc < 4 ? 900 : doc < 20 ? 100 : 1 + random.nextInt(7);
      for (int chunk = 0; chunk < chunks; chunk++) {
        addChunk(doc);
      }
    }
    int built = vectors.size();
    indexes = new Indexes(folder);
    List<Column> columns =
        List.of(
            new Column("doc", ColumnType.INT64),
            new Column("name", ColumnType.STRING),
            new Column("lot", ColumnType.INT32),
            new Column("score", ColumnType.DOUBLE));
    indexes.store(
        "0a",
        "",
        vectors.toArray(float[][]::new),
        0,
        2,
        new ColumnBlock(
            columns,
            columns.stream().map(each -> Values.of(each.type(), values(each.name(), 0))).toList()));
    indexes.promote("0a");

    IntStream.range(0, UPSERTED).forEach(row -> addChunk(row % 100));
    Upsert upsert =
        Upsert.of(
                LongStream.range(built, vectors.size()).toArray(),
                vectors.subList(built, vectors.size()).toArray(float[][]::new))
            .withDeletes(LongStream.range(0, DELETED).toArray());
    for (Column column : columns) {
      upsert = upsert.withColumn(column.name(), values(column.name(), built));
    }
    new IndexUpdater(indexes.location()).upsert(upsert);
    index = OctexIndex.open(indexes.location(), options());
    queries = Vectors.concat(Arrays.copyOf(centers, 30), Vectors.embeddings(90, DIMENSION, 2));
  }

  @AfterAll
  void close() {
    index.close();
  }

  @ParameterizedTest
  @CsvSource({
    "doc, 10, 10",
    "name, 10, 10",
    "doc, 10, 3",
    "name, 1, 1",
    "doc, 100, 10",
    "doc, 400, 5"
  })
  void keepsTheRecallWithGroupsOfAnySize(String column, int k, int lots) {
    SearchOptions options = SearchOptions.k(k).withGroupBy(column);
    options = lots == 10 ? options : options.withFilter(Filter.where("lot < " + lots));
    IntPredicate passes = row -> row % 10 < lots;

    assertThat(recall(index.search(queries, options).hits(), k, passes))
        .isGreaterThanOrEqualTo(0.985);
    assertThat(recall(index.search(queries, options.withRecall(1)).hits(), k, passes))
        .isGreaterThan(0.9999);
  }

  /** It starts with four ids for each group, which are then more than a walk can find. */
  @Test
  void isExactAboveAKOf256() {
    float[][] some = Arrays.copyOf(queries, 25);
    long scanned = index.status().scannedQueries();

    Hits hits = index.search(some, SearchOptions.k(257).withGroupBy("doc")).hits();

    assertThat(index.status().scannedQueries() - scanned).isEqualTo(some.length);
    assertThat(recall(hits, 257, row -> true)).isEqualTo(1);
  }

  @Test
  void givesEveryGroupIfThereAreFewerThanK() {
    SearchOptions options = SearchOptions.k(50).withGroupBy("lot").withSelect(List.of("lot"));

    Answer grouped = index.search(new float[][] {queries[0]}, options);

    assertThat(grouped.columns().get("lot").asList())
        .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 10).boxed().toList());
  }

  @Test
  void theAnswersOfShardGroupsMergeIntoThatOfAllShards() throws IOException {
    SearchOptions exact = SearchOptions.k(10).withGroupBy("name").withRecall(1);
    List<Answer> answers = new ArrayList<>();
    for (int group = 0; group < 2; group++) {
      try (OctexIndex some =
          OctexIndex.open(indexes.location(), options().withShardGroup(group, 2))) {
        answers.add(some.search(queries, exact));
      }
    }
    assertThat(Indexes.hits(Answer.merge(answers)))
        .isEqualTo(Indexes.hits(index.search(queries, exact)));
  }

  @Test
  void anAuditMeasuresTheRecallOfTheGroups() {
    SearchOptions options = SearchOptions.k(20).withGroupBy("doc");
    Audit audit = index.audit(Vectors.embeddings(400, DIMENSION, 3), options);

    assertThat(audit.grouped()).isTrue();
    assertThat(audit.filtered()).isFalse();
    assertThat(recall(index.search(queries, options).hits(), 20, row -> true))
        .isGreaterThanOrEqualTo(0.985);
  }

  @Test
  void refusesAColumnThatMakesNoGroups() {
    assertThatThrownBy(() -> index.search(queries, SearchOptions.k(1).withGroupBy("dok")))
        .hasMessageStartingWith("cannot group by unknown column 'dok'");
    assertThatThrownBy(() -> index.search(queries, SearchOptions.k(1).withGroupBy("score")))
        .hasMessageStartingWith("cannot group by column 'score', which holds double");
  }

  /** Some chunks are twins, and some documents have no name. */
  private void addChunk(int doc) {
    float[][] center = {centers[doc]};
    vectors.add(
        random.nextInt(20) == 0
            ? center[0]
            : Vectors.map(center, x -> x + 0.5 * random.nextGaussian())[0]);
    docs.add(doc % 9 == 5 ? null : (long) doc);
  }

  private List<?> values(String column, int first) {
    List<Long> own = docs.subList(first, docs.size());
    return switch (column) {
      case "doc" -> own;
      case "name" -> own.stream().map(doc -> doc == null ? null : "d" + doc).toList();
      case "lot" -> IntStream.range(first, docs.size()).mapToObj(row -> row % 10).toList();
      default -> Collections.nCopies(own.size(), 0.5);
    };
  }

  /** A hit counts only if it is as near as the best row of its group, and that is among the k. */
  private double recall(Hits hits, int k, IntPredicate passes) {
    return IntStream.range(0, hits.queries())
        .parallel()
        .mapToDouble(
            query -> {
              double[] distances = new double[vectors.size()];
              Arrays.setAll(
                  distances, row -> Vectors.distance(Metric.L2, vectors.get(row), queries[query]));
              Set<Object> seen = new HashSet<>();
              List<Integer> best =
                  IntStream.range(DELETED, vectors.size())
                      .filter(passes)
                      .boxed()
                      .sorted(Comparator.comparingDouble(row -> distances[row]))
                      .filter(row -> seen.add(group(row)))
                      .limit(k)
                      .toList();
              List<Integer> found =
                  IntStream.range(0, hits.count(query))
                      .mapToObj(rank -> (int) hits.id(query, rank))
                      .toList();
              assertThat(found).hasSize(k).allMatch(row -> row >= DELETED && passes.test(row));
              assertThat(found.stream().map(this::group)).doesNotHaveDuplicates();
              assertThat(
                      IntStream.range(0, k)
                          .mapToDouble(rank -> hits.distance(query, rank))
                          .toArray())
                  .isSorted();
              return best.stream()
                      .filter(
                          wanted ->
                              found.stream()
                                  .anyMatch(
                                      row ->
                                          Math.abs(distances[row] - distances[wanted])
                                                  <= 1e-3 * distances[wanted] + 1e-6
                                              && (docs.get(row) == null
                                                  || group(row).equals(group(wanted)))))
                      .count()
                  / (double) k;
            })
        .average()
        .orElseThrow();
  }

  private Object group(int row) {
    return docs.get(row) == null ? "row " + row : docs.get(row);
  }
}
