package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;

import io.octex.format.deletes.Deletes;
import io.octex.format.history.Version;
import io.octex.lattice.data.Hashes;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.Limits;
import io.octex.lattice.data.Metric;
import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What searches return, on either engine. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SearchContract {
  private static final int DIMENSION = 200;
  private static final float[][] DISTINCT = Vectors.embeddings(12_000, DIMENSION, 1);
  static final float[][] BASE = Vectors.concat(DISTINCT, Arrays.copyOf(DISTINCT, 500));
  static final float[][] QUERIES = Vectors.embeddings(100, 200, 2);

  Indexes indexes;
  OctexIndex index;

  abstract OpenOptions options();

  @BeforeAll
  void open(@TempDir Path folder) throws IOException {
    indexes = new Indexes(folder);
    indexes.store("0a", BASE, 0, 2);
    indexes.promote("0a");
    index = open(options());
  }

  @AfterAll
  void close() {
    index.close();
  }

  OctexIndex open(OpenOptions options) throws IOException {
    return OctexIndex.open(indexes.location(), options);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10, 11, 100, 1000, Limits.MAX_K})
  void reachesTheRecallAtAnyK(int k) {
    assertThat(Vectors.recall(Metric.L2, BASE, QUERIES, index.search(QUERIES, k).hits(), k))
        .isGreaterThanOrEqualTo(0.98);
  }

  /** At this k, the hits of two shards leave room for only 87 of the queries at a time. */
  @Test
  void eachQueryGetsItsOwnHitsWhenALargeKSplitsTheBatch() {
    int k = 3000;

    Hits hits = index.search(QUERIES, k).hits();

    for (int query = 0; query < QUERIES.length; query++) {
      double[] distances = new double[hits.count(query)];
      Set<Long> ids = new HashSet<>();
      for (int rank = 0; rank < distances.length; rank++) {
        ids.add(hits.id(query, rank));
        distances[rank] =
            Vectors.distance(Metric.L2, BASE[(int) hits.id(query, rank)], QUERIES[query]);
      }
      assertThat(ids).hasSize(k);
      assertThat(distances)
          .containsExactly(
              Vectors.nearestDistances(Metric.L2, BASE, QUERIES[query], k), within(0.1));
    }
  }

  /** A scan reaches any recall, so the tests of recall say nothing of walks unless this holds. */
  @Test
  void walksUnlessAScanIsAskedForOrCheaper() {
    SearchOptions ten = SearchOptions.k(10);
    Filter most = Filter.deny(LongStream.range(0, 100).toArray());
    Filter few = Filter.allow(LongStream.range(0, 100).toArray());

    assertThat(scanned(SearchOptions.k(1))).isZero();
    assertThat(scanned(ten)).isZero();
    assertThat(scanned(SearchOptions.k(100))).isZero();
    assertThat(scanned(ten.withFilter(most))).isLessThan(QUERIES.length / 4);
    assertThat(scanned(ten.withFilter(few))).isEqualTo(QUERIES.length);
    assertThat(scanned(ten.withRecall(1))).isEqualTo(QUERIES.length);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFlatBufferGetsTheHitsOfArrays(boolean direct) {
    float[][] queries = Vectors.embeddings(1100, DIMENSION, 4);
    int values = 3 + queries.length * DIMENSION;
    FloatBuffer flat =
        direct
            ? ByteBuffer.allocateDirect(Float.BYTES * values)
                .order(ByteOrder.nativeOrder())
                .asFloatBuffer()
            : FloatBuffer.allocate(values);
    flat.position(3);
    Arrays.stream(queries).forEach(flat::put);
    FloatBuffer given = flat.position(3).asReadOnlyBuffer();

    for (Filter filter :
        List.of(Filter.NONE, Filter.deny(LongStream.range(0, 300).toArray()), Filter.allow(0, 7))) {
      SearchOptions options = SearchOptions.k(5).withFilter(filter);
      assertThat(Indexes.hits(index.search(given, DIMENSION, options)))
          .isNotEmpty()
          .isEqualTo(Indexes.hits(index.search(queries, options)));
    }
    assertThat(given.position()).isEqualTo(3);
    assertThat(
            index.search(FloatBuffer.allocate(0), DIMENSION, SearchOptions.k(5)).hits().queries())
        .isZero();
  }

  @Test
  void refusesAFlatBufferThatItWouldMisread() {
    SearchOptions one = SearchOptions.k(1);
    ByteOrder foreign =
        ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN)
            ? ByteOrder.LITTLE_ENDIAN
            : ByteOrder.BIG_ENDIAN;
    FloatBuffer swapped =
        ByteBuffer.allocate(Float.BYTES * DIMENSION).order(foreign).asFloatBuffer();

    assertThatThrownBy(() -> index.search(swapped, DIMENSION, one))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("nativeOrder");
    assertThatThrownBy(() -> index.search(FloatBuffer.allocate(DIMENSION + 1), DIMENSION, one))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("no multiple");
    assertThatThrownBy(() -> index.search(FloatBuffer.allocate(DIMENSION), DIMENSION / 2, one))
        .hasMessage("query 0: the vector has dimension 100, but the index has 200");
    assertThatThrownBy(() -> index.search(FloatBuffer.allocate(DIMENSION), 0, one))
        .isInstanceOf(IllegalArgumentException.class);
    for (float bad : new float[] {Float.NaN, Float.NEGATIVE_INFINITY, Float.MAX_VALUE}) {
      FloatBuffer flat = FloatBuffer.allocate(2 * DIMENSION).put(DIMENSION + 3, bad);
      float[][] arrays = new float[2][DIMENSION];
      arrays[1][3] = bad;
      assertThatThrownBy(() -> index.search(flat, DIMENSION, one))
          .hasMessageStartingWith("query 1: ")
          .hasMessage(catchThrowable(() -> index.search(arrays, one)).getMessage());
    }
  }

  @Test
  void filtersCombine() {
    Filter filter =
        Filter.allow(1, 2, 3, 4, -5)
            .and(Filter.deny(List.of("2", "x")))
            .and(Filter.allow(2, 3, 4, 5));
    Hits hits = index.search(new float[][] {BASE[3]}, SearchOptions.k(5).withFilter(filter)).hits();

    assertThat(IntStream.range(0, hits.count(0)).mapToLong(rank -> hits.id(0, rank)))
        .containsExactly(3L, 4L);
    assertThat(index.countAbsent(filter)).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.99, 0.5, 0.1, 0.01, 0.0004, 0})
  void aFilterLetsOnlyItsIdsPassAndKeepsTheRecall(double share) {
    Comparator<Integer> atRandom = Comparator.comparingLong(row -> Hashes.mix(row));
    Comparator<Integer> fromOneRow =
        Comparator.comparingDouble(row -> Vectors.distance(Metric.L2, BASE[0], BASE[row]));
    for (Comparator<Integer> order : List.of(atRandom, fromOneRow)) {
      long[] rows =
          IntStream.range(0, BASE.length).boxed().sorted(order).mapToLong(row -> row).toArray();
      long[] allowed = Arrays.copyOf(rows, (int) (share * rows.length));
      assertNearestAmong(
          allowed, index.search(QUERIES, SearchOptions.k(10).withFilter(Filter.allow(allowed))));
      assertNearestAmong(
          allowed,
          index.search(
              QUERIES,
              SearchOptions.k(10)
                  .withFilter(Filter.deny(Arrays.copyOfRange(rows, allowed.length, rows.length)))));
    }
  }

  @Test
  void keepsTheRecallWhenEachQuerysNearestRowsAreDeleted() throws IOException {
    Hits nearest = index.search(QUERIES, SearchOptions.k(10).withRecall(1)).hits();
    Set<Long> gone =
        IntStream.range(0, 10 * QUERIES.length)
            .mapToObj(at -> nearest.id(at / 10, at % 10))
            .collect(Collectors.toSet());
    Deletes deletes = new Deletes(indexes.storage());
    Deletes.Delete delete =
        deletes.add(
            Ids.of(IdType.INT64, gone.stream().mapToLong(id -> id).toArray()),
            Version.live(indexes.storage()).manifest());
    try (OctexIndex reopened = open(options())) {
      assertThat(reopened.status().hiddenIds()).isEqualTo(gone.size());
      assertNearestAmong(
          LongStream.range(0, BASE.length).filter(id -> !gone.contains(id)).toArray(),
          reopened.search(QUERIES, 10));
    } finally {
      deletes.undo(delete);
    }
  }

  @Test
  void aFilterMatchesIdsAsTheyAreWritten() {
    Filter filter = Filter.allow(List.of("17", "017", "18.0", "-0", "18446744073709551635", "x"));
    assertThat(
            Indexes.hits(
                index.search(new float[][] {BASE[17]}, SearchOptions.k(5).withFilter(filter))))
        .containsExactly("17 at 0.0");
  }

  @Test
  void groupsOfShardsMergeIntoTheSameHits() throws IOException {
    try (OctexIndex even = open(options().withShardGroup(0, 2));
        OctexIndex odd = open(options().withShardGroup(1, 2))) {
      Answer first = even.search(QUERIES, 10);
      Answer second = odd.search(QUERIES, 10);

      assertThat(Indexes.hits(Answer.merge(List.of(second, first))))
          .isEqualTo(Indexes.hits(index.search(QUERIES, 10)));
      assertThatThrownBy(() -> Answer.merge(List.of(first)))
          .hasMessageContaining("no answer covers shard 1");
      assertThatThrownBy(() -> Answer.merge(List.of(first, first)))
          .hasMessageContaining("same shard");
      assertThatThrownBy(() -> Answer.merge(List.of(first, odd.search(QUERIES, 9))))
          .hasMessageContaining("different requests");
    }
  }

  @Test
  void aQuerysHitsDoNotDependOnItsBatch() {
    float[][] mixed = Vectors.concat(Vectors.strays(20, 200, 3), Arrays.copyOf(QUERIES, 20));

    assertThat(
            Arrays.stream(mixed).flatMap(query -> Indexes.hits(index.search(query, 10)).stream()))
        .isEqualTo(Indexes.hits(index.search(mixed, 10)));
  }

  @Test
  void anAuditSetsTheEffortFromItsQueriesAlone() throws IOException {
    float[][] usual = Vectors.embeddings(400, DIMENSION, 5);
    float[][] strays = Vectors.strays(400, DIMENSION, 3);
    try (OctexIndex audited = open(options())) {
      assertThat(recall(audited, strays)).isLessThan(0.97);

      Audit audit = audited.audit(strays, SearchOptions.k(10));

      assertThat(audit.raise()).isPositive();
      assertThat(recall(audited, strays)).isGreaterThanOrEqualTo(0.99);
      assertThat(audited.status().auditing().results()).containsExactly(audit);
      assertThat(audited.audit(usual, SearchOptions.k(10)).raise()).isLessThan(audit.raise());
      assertThat(audited.audit(strays, SearchOptions.k(10))).isEqualTo(audit);
    }
  }

  @Test
  void tooFewQueriesProveNoWalk() throws IOException {
    try (OctexIndex audited = open(options())) {
      assertThat(audited.audit(QUERIES, SearchOptions.k(10))).hasToString("exact search");
      assertThat(recall(audited, Vectors.strays(50, DIMENSION, 3))).isOne();
    }
  }

  @Test
  void anyNumberOfQueriesComesBackInOrder() {
    float[][] many =
        IntStream.range(0, 66_000).mapToObj(i -> DISTINCT[i % 7000]).toArray(float[][]::new);
    Hits hits = index.search(many, SearchOptions.k(1).withRecall(0.9)).hits();

    assertThat(IntStream.range(0, many.length).filter(i -> hits.id(i, 0) != i % 7000)).isEmpty();
    assertThat(index.search(new float[0][], 3).hits().queries()).isZero();
  }

  @Test
  void refusesBadRequestsAndGoesOn() {
    float[] huge = QUERIES[0].clone();
    huge[3] = Float.MAX_VALUE;
    float[] undefined = QUERIES[0].clone();
    undefined[3] = Float.NaN;
    Map.of(new float[7], "dimension 7", huge, "too far outside", undefined, "NaN at position 3")
        .forEach(
            (query, cause) ->
                assertThatThrownBy(() -> index.search(new float[][] {QUERIES[0], query}, 10))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContainingAll("query 1", cause));
    assertThatThrownBy(() -> index.search(new float[1][], 10)).hasMessageContaining("null");
    assertThatThrownBy(() -> index.search(QUERIES, Limits.MAX_K + 1))
        .hasMessageContaining("k must be");
    assertThatThrownBy(() -> index.search(QUERIES, SearchOptions.k(1).withLabel("other")))
        .isInstanceOf(LabelMismatchException.class);

    assertThat(index.search(QUERIES, SearchOptions.k(1).withLabel("model-0a")).label())
        .isEqualTo("model-0a");
  }

  @Test
  void refusesWhatDoesNotFitWithTheSizes() {
    assertThatThrownBy(() -> open(options().withMemoryLimit(1 << 20)))
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll("does not fit", "10 MiB more for full vectors", "1 MiB free");
  }

  private long scanned(SearchOptions options) {
    long before = index.status().scannedQueries();
    index.search(QUERIES, options);
    return index.status().scannedQueries() - before;
  }

  private static double recall(OctexIndex index, float[][] queries) {
    return Vectors.recall(Metric.L2, BASE, queries, index.search(queries, 10).hits(), 10);
  }

  private static void assertNearestAmong(long[] allowed, Answer answer) {
    Hits hits = answer.hits();
    Set<Long> passing = Arrays.stream(allowed).boxed().collect(Collectors.toSet());
    float[][] vectors =
        Arrays.stream(allowed).mapToObj(row -> BASE[(int) row]).toArray(float[][]::new);
    int wanted = Math.min(10, allowed.length);
    int found = 0;
    for (int query = 0; query < QUERIES.length; query++) {
      double[] nearest = Vectors.nearestDistances(Metric.L2, vectors, QUERIES[query], 10);
      assertThat(hits.count(query)).isEqualTo(wanted);
      for (int rank = 0; rank < wanted; rank++) {
        assertThat(passing.contains(hits.id(query, rank))).isTrue();
        found +=
            Vectors.distance(Metric.L2, QUERIES[query], BASE[(int) hits.id(query, rank)])
                    <= nearest[wanted - 1]
                ? 1
                : 0;
      }
    }
    assertThat((double) found).isGreaterThanOrEqualTo(0.98 * wanted * QUERIES.length);
  }
}
