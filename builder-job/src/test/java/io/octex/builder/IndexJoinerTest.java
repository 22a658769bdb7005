package io.octex.builder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.builder.FaultyFileSystem.Hook;
import io.octex.builder.FaultyFileSystem.Step;
import io.octex.format.IndexException;
import io.octex.format.Manifest;
import io.octex.format.deletes.Deletes;
import io.octex.format.history.VersionSwitch;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Limits;
import io.octex.lattice.testing.Vectors;
import io.octex.runtime.EngineChoice;
import io.octex.runtime.IndexUpdater;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.SearchOptions;
import io.octex.runtime.Upsert;
import io.octex.runtime.table.SearchTerms;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.jdk.javaapi.CollectionConverters;

class IndexJoinerTest {
  /** With twins, whose order is the first thing that a wrong merge would change. */
  private static final float[][] BASE =
      Vectors.concat(Vectors.embeddings(600, 8, 1), Vectors.embeddings(20, 8, 1));

  private static final float[][] QUERIES = Vectors.embeddings(30, 8, 2);
  private static final JoinOptions OPTIONS = JoinOptions.k(5).withEngine(EngineChoice.CPU);

  @TempDir static Path shared;
  private static Manifest build;

  @TempDir Path folder;
  private Path index;
  private Path output;

  @BeforeAll
  static void buildIndex() throws IOException {
    String input = Vectors.writeFbin(shared.resolve("base.fbin"), BASE);
    Builds.tiny(input, shared.resolve("index"), Builds.TINY.withShards(3).withLabel("v1"));
    build = Builds.soundLive(shared.resolve("index")).manifest();
  }

  @BeforeEach
  void copyIndex() throws IOException {
    index = folder.resolve("index");
    output = folder.resolve("out/hits");
    FileUtils.copyDirectory(shared.resolve("index").toFile(), index.toFile());
  }

  @AfterEach
  void mendStorage() {
    FaultyFileSystem.hook = Hook.NONE;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void givesTheHitsOfSearchHoweverTheShardsAreGrouped(int groups) throws IOException {
    JoinOptions options = OPTIONS.withRecall(0.9).withShardGroups(groups).withTasks(2);

    Dataset<Row> hits = join(options, table(QUERIES));

    assertThat(hits.rdd().getNumPartitions()).isEqualTo(2);
    assertThat(hits.collectAsList())
        .containsExactlyInAnyOrderElementsOf(search(QUERIES, options, query -> "q" + query));
  }

  @Test
  void streamsManyBatchesPastEachShardWhichItLoadsOnce() throws IOException {
    float[][] queries = Vectors.embeddings(1100, 8, 3);
    JoinOptions options =
        JoinOptions.k(Limits.MAX_K).withEngine(EngineChoice.CPU).withShardGroups(2);
    List<String> opened = countLoads();
    List<Row> hits = join(options, table(queries)).collectAsList();

    assertThat(opened).hasSize(3).doesNotHaveDuplicates();
    assertThat(hits.equals(search(queries, options, query -> "q" + query))).isTrue();
    assertThat(SparkEnv.get().blockManager().diskBlockManager().getAllFiles().mkString(" "))
        .doesNotContain("temp_local");
  }

  @Test
  void theTasksOnAnEngineShareOneLoadOfEachShard() throws IOException {
    List<String> opened = countLoads();
    Dataset<Row> hits = join(OPTIONS.withTasks(6), table(QUERIES).repartition(6));
    assertThat(hits.rdd().getNumPartitions()).isEqualTo(6);
    assertThat(hits.collectAsList()).hasSize(QUERIES.length);
    assertThat(opened).hasSize(3).doesNotHaveDuplicates();
    assertThat(join(OPTIONS, table(QUERIES)).rdd().getNumPartitions()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aLocalGpuLoadsTheFirstGroupOnceAndOutsideAnyTask(int groups) throws IOException {
    List<String> loaders = new CopyOnWriteArrayList<>();
    CountDownLatch loading = new CountDownLatch(1);
    FaultyFileSystem.hook =
        (step, path) -> {
          if (step == Step.OPEN && path.endsWith("neighbors.arrow")) {
            loaders.add(path);
            loading.countDown();
          }
        };
    JoinOptions options = OPTIONS.withEngine(EngineChoice.GPU).withShardGroups(groups);
    String queries = Vectors.writeFbin(folder.resolve("queries.fbin"), QUERIES);
    // The join goes on only once the load has begun.
    Progress waiting =
        (stage, time) ->
            assertThatCode(() -> assertThat(loading.await(1, TimeUnit.MINUTES)).isTrue())
                .doesNotThrowAnyException();
    System.setProperty("octex.fakeGpus", "true");
    try {
      JoinReport report =
          new IndexJoiner(Builds.shared(), options, waiting)
              .writeFromFiles(queries, FaultyFileSystem.location(index), output.toString());
      assertThat(report.engine()).isEqualTo("gpu");
    } finally {
      System.clearProperty("octex.fakeGpus");
    }
    assertThat(loaders).hasSize(3).doesNotHaveDuplicates();
    assertThat(Builds.shared().read().parquet(output.toString()).collectAsList())
        .isEqualTo(search(QUERIES, OPTIONS, query -> (long) query));
  }

  @Test
  void joinsTheHitsOfAnotherJoinInTheSameTasks() throws IOException {
    Dataset<Row> again =
        join(OPTIONS, table(QUERIES))
            .selectExpr("query AS id", "array_repeat(distances[0], 8) AS vector");
    assertThat(join(OPTIONS, again).collectAsList()).hasSize(QUERIES.length);
  }

  @Test
  void neverReturnsADeletedId() throws IOException {
    JoinOptions options = OPTIONS.withRecall(1).withShardGroups(3);
    Ids nearest = new Ids(IdType.INT64);
    search(QUERIES, options, query -> query)
        .forEach(row -> nearest.add(row.<Long>getList(1).get(0)));
    new Deletes(Builds.storage(index)).add(nearest, build);

    List<Row> hits = join(options, table(QUERIES)).collectAsList();

    assertThat(hits).isEqualTo(search(QUERIES, options, query -> "q" + query));
    assertThat(hits.stream().flatMap(row -> row.<Long>getList(1).stream()))
        .hasSize(5 * QUERIES.length)
        .doesNotContainAnyElementsOf(
            IntStream.range(0, nearest.size()).mapToObj(nearest::number).toList());
  }

  @Test
  void keepsItsRecallWhenEachGroupMeetsDeletesOnItsOwn() throws IOException {
    float[][] base = Vectors.embeddings(15_000, 128, 5);
    float[][] queries = Vectors.embeddings(300, 128, 6);
    index = folder.resolve("large");
    Builds.tiny(
        Vectors.writeFbin(folder.resolve("large.fbin"), base), index, Builds.ON_CPU.withShards(3));
    Manifest large = Builds.soundLive(index).manifest();
    JoinOptions options =
        JoinOptions.k(10).withEngine(EngineChoice.CPU).withRecall(0.9).withShardGroups(3);
    Set<Long> deleted = new HashSet<>();
    // A few rows, then each query's nearest too, then so many that the groups search exactly.
    List<LongStream> rounds =
        List.of(
            LongStream.range(0, 150),
            search(queries, options.withRecall(1), query -> query).stream()
                .mapToLong(row -> row.<Long>getList(1).get(0)),
            LongStream.range(0, 5000));

    for (LongStream round : rounds) {
      Ids ids = new Ids(IdType.INT64);
      round.filter(deleted::add).forEach(ids::add);
      new Deletes(Builds.storage(index)).add(ids, large);
      List<Row> exact = search(queries, options.withRecall(1), query -> query);

      List<Row> hits = join(options, table(queries)).collectAsList();

      double found = 0;
      for (int query = 0; query < queries.length; query++) {
        List<Long> own = hits.get(query).getList(1);
        assertThat(own).hasSize(10).doesNotHaveDuplicates().noneMatch(deleted::contains);
        found += own.stream().filter(exact.get(query).getList(1)::contains).count();
      }
      assertThat(found / (10 * queries.length)).isGreaterThan(0.9);
    }
  }

  @Test
  void staysOnItsBuildWhenACommitLands() throws IOException {
    List<Row> before = search(QUERIES, OPTIONS, query -> "q" + query);
    Dataset<Row> hits = join(OPTIONS.withShardGroups(3), table(QUERIES));

    String tonight =
        Vectors.writeFbin(folder.resolve("tonight.fbin"), Vectors.embeddings(40, 8, 4));
    VersionSwitch.promote(Builds.storage(index), Builds.tiny(tonight, index, Builds.TINY).build());

    assertThat(search(QUERIES, OPTIONS, query -> "q" + query)).isNotEqualTo(before);
    assertThat(hits.collectAsList()).isEqualTo(before);
  }

  @Test
  void everyGroupSeesTheChangesThatWereStoredAtTheStart() throws IOException {
    index = folder.resolve("with ids");
    new IndexBuilder(Builds.shared(), Builds.TINY.withShards(3))
        .build(table(Vectors.embeddings(40, 8, 1)), index.toString());
    IndexUpdater updater = new IndexUpdater(index.toString());
    List<String> early =
        IntStream.range(0, QUERIES.length).mapToObj(query -> "early" + query).toList();
    updater.upsert(Upsert.of(early, QUERIES));
    Dataset<Row> hits = join(OPTIONS.withShardGroups(3), table(QUERIES));

    updater.upsert(Upsert.of(List.of("late"), new float[][] {QUERIES[0]}).withDeletes(early));

    assertThat(hits.collectAsList())
        .extracting(row -> row.<String>getList(1).get(0))
        .isEqualTo(early);
    assertThat(join(OPTIONS, table(QUERIES)).first().<String>getList(1))
        .startsWith("late")
        .doesNotContainAnyElementsOf(early);
  }

  @Test
  void keepsUnsignedIds() throws IOException {
    String largest = Long.toUnsignedString(-1);
    Dataset<Row> queries =
        table(QUERIES).limit(1).withColumn("id", functions.lit(new BigDecimal(largest)));

    assertThat(join(OPTIONS, queries).first().getDecimal(0)).isEqualTo(largest);
  }

  @Test
  void writesAFolderOnlyWhereThereIsNothingToLose() throws IOException {
    Files.createDirectories(output);

    JoinReport report = write(OPTIONS, QUERIES);

    assertThat(report.queries()).isEqualTo(QUERIES.length);
    assertThat(report.shardGroups()).isOne();
    assertThat(output.resolve("_SUCCESS")).exists();
    assertThatThrownBy(() -> write(OPTIONS, BASE))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("exists already");
    assertThat(Builds.shared().read().parquet(output.toString()).collectAsList())
        .isEqualTo(search(QUERIES, OPTIONS, query -> (long) query));
  }

  @Test
  void namesAnOutputThatCannotBeWritten() throws IOException {
    FileUtils.deleteDirectory(output.getParent().toFile());
    FileUtils.touch(output.getParent().toFile());

    assertThatThrownBy(() -> write(OPTIONS, QUERIES))
        .hasMessageStartingWith("cannot write to")
        .hasMessageContaining("permissions");
  }

  @Test
  void leavesAloneAnOutputThatAppearsMeanwhile() {
    FaultyFileSystem.hook =
        (step, path) -> {
          if (path.endsWith("neighbors.arrow")) {
            FileUtils.touch(output.resolve("theirs").toFile());
          }
        };

    assertThatThrownBy(() -> write(OPTIONS, QUERIES)).hasMessageContaining("exists already");

    assertThat(output.toFile().list()).containsExactly("theirs");
    assertThat(output.getParent().toFile().list()).containsExactly("hits");
  }

  @Test
  void takesBackItsFilesFromAmongAnotherWritersFiles() {
    FaultyFileSystem.hook =
        (step, path) -> {
          if (step == Step.RENAMED && path.endsWith("/hits")) {
            FileUtils.touch(output.resolve("theirs").toFile());
          }
        };

    assertThatThrownBy(() -> write(OPTIONS, QUERIES, FaultyFileSystem.location(output)))
        .hasMessageContaining("exists already");

    assertThat(output.toFile().list()).containsExactly("theirs");
  }

  @Test
  void failsIfATaskWroteWhereTheDriverDoesNotSee() {
    FaultyFileSystem.hook =
        (step, path) -> {
          if (step == Step.RENAMED && path.endsWith(".parquet")) {
            FileUtils.delete(new File(URI.create(path).getPath()));
          }
        };

    assertThatThrownBy(() -> write(OPTIONS, QUERIES, FaultyFileSystem.location(output)))
        .hasMessageContaining("the hits of 0 of 30 queries");

    assertThat(output.getParent()).isEmptyDirectory();
  }

  @Test
  void aFailureLeavesNothing() throws IOException {
    float[][] queries = Vectors.embeddings(30, 8, 2);
    queries[17][3] = Float.NaN;
    assertThatThrownBy(() -> write(OPTIONS, queries))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("queries.fbin", "id 17", "NaN");

    String lastFile = build.shards().get(2).neighbors().path();
    Files.writeString(index.resolve(lastFile), "damaged");
    assertThatThrownBy(() -> write(OPTIONS.withShardGroups(3), QUERIES))
        .isInstanceOf(IndexException.Corrupt.class)
        .hasMessageContaining(lastFile);

    assertThat(output.getParent()).isEmptyDirectory();
  }

  @Test
  void refusesQueriesOfAnotherModelBeforeItSearches() {
    assertThatThrownBy(() -> join(OPTIONS.withLabel("v2"), table(QUERIES)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("'v1', not 'v2'");
    assertThatThrownBy(() -> join(OPTIONS, table(Vectors.embeddings(3, 5, 1))))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("dimension 5, but the index has 8");
  }

  /** Collects the neighbors' file of each shard that is loaded from now on. */
  private List<String> countLoads() {
    List<String> opened = new CopyOnWriteArrayList<>();
    FaultyFileSystem.hook =
        (step, path) -> {
          if (step == Step.OPEN
              && path.endsWith("neighbors.arrow")
              && path.contains(index.toString())) {
            opened.add(path);
          }
        };
    return opened;
  }

  private Dataset<Row> join(JoinOptions options, Dataset<Row> queries) throws IOException {
    return new IndexJoiner(Builds.shared(), options)
        .join(queries, FaultyFileSystem.location(index));
  }

  private JoinReport write(JoinOptions options, float[][] queries) throws IOException {
    return write(options, queries, output.toString());
  }

  private JoinReport write(JoinOptions options, float[][] queries, String to) throws IOException {
    String input = Vectors.writeFbin(folder.resolve("queries.fbin"), queries);
    return new IndexJoiner(Builds.shared(), options)
        .writeFromFiles(input, FaultyFileSystem.location(index), to);
  }

  private static Dataset<Row> table(float[][] queries) {
    List<Row> rows =
        IntStream.range(0, queries.length)
            .mapToObj(query -> RowFactory.create("q" + query, ArrayUtils.toObject(queries[query])))
            .toList();
    return Builds.shared()
        .createDataFrame(rows, StructType.fromDDL("id string, vector array<float>"));
  }

  /** What the runtime finds with all shards loaded. */
  private List<Row> search(float[][] queries, JoinOptions options, IntFunction<Object> id)
      throws IOException {
    SearchTerms terms = options.request(ZoneOffset.UTC).terms();
    try (OctexIndex open = Builds.open(index)) {
      Hits hits =
          open.search(
                  queries,
                  SearchOptions.k(terms.k())
                      .withRecall(Objects.requireNonNullElse(terms.recall(), build.targetRecall())))
              .hits();
      List<Row> rows = new ArrayList<>();
      for (int query = 0; query < queries.length; query++) {
        List<Long> ids = new ArrayList<>();
        List<Double> distances = new ArrayList<>();
        for (int rank = 0; rank < hits.count(query); rank++) {
          ids.add(hits.id(query, rank));
          distances.add(hits.distance(query, rank));
        }
        rows.add(
            RowFactory.create(
                id.apply(query),
                CollectionConverters.asScala(ids),
                CollectionConverters.asScala(distances)));
      }
      return rows;
    }
  }
}
