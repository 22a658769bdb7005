package io.octex.builder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.builder.input.DatasetColumns;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Metric;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatasetTest {
  private static final float[] ORIGIN = {0, 0};

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"tinyint", "int", "bigint", "float", "double", "decimal(9,2)"})
  void anArrayOfAnyNumberGivesTheBuildThatAFileGives(String type) throws IOException {
    Dataset<Row> rows =
        sql(
            "select id as ID, cast(array(id, id % 7) as array<"
                + type
                + ">) as `my.vector` from range(30)");
    Path file = folder.resolve("rows.parquet");
    sql("select id, cast(array(id, id % 7) as array<float>) as v from range(30)")
        .write()
        .parquet(file.toString());

    Path other = folder.resolve("other");
    build(rows.repartition(3), 0);
    Builds.tiny(file.toString(), other, Builds.TINY);
    assertThat(Builds.soundLive(index()).manifest()).isEqualTo(Builds.soundLive(other).manifest());
  }

  @ParameterizedTest
  @CsvSource({
    "bigint, -9223372036854775808, 9223372036854775807",
    "'decimal(20,0)', 18446744073709551615, 0",
    "string, naïve, 007"
  })
  void idsComeBackAsTheyWentIn(String type, String near, String far) throws IOException {
    build(
        sql(
            "select cast(i as %s) as ID, v from values ('%s', array(1, 1)), ('%s', array(5, 5)) t(i, v)"
                .formatted(type, near, far)),
        0);
    assertThat(Builds.ids(index(), ORIGIN)).containsExactly(near, far);
  }

  @Test
  void readsDenseAndSparseMlVectors() throws IOException {
    build(
        sql(
            """
            select id, cast(features as %s) as features from values
              (1, struct(1, null, null, array(3, 4))), (2, struct(0, 2, array(1), array(2))),
              (3, struct(0, 2, array(2), array(1))), (4, struct(0, 2, array(), array())) t(id, features)
            """
                .formatted(DatasetColumns.ML_VECTOR)),
        1);
    assertThat(Builds.ids(index(), new float[] {0, 2})).containsExactly("2", "4", "1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          77, array(1, float('nan')) | id 77: the vector holds NaN
          77, array(1, 1e300)        | id 77: the vector holds 1.0E300, which is too large
          77, array(0, 1e-300)       | largest value, 1.0E-300, is too small
          77, array(1, null)         | id 77: the vector holds null
          77, null                   | id 77: the vector is null
          77, array(1, 2, 3)         | id 77: the vector has length 3, not 2
          77, array(0, 0)            | id 77: the vector is zero
          null, array(1, 2)          | the id is null
          2, array(2, 1)             | id 2: the id is repeated
          """)
  void aBadRowIsRefusedOrElseSkippedAndListed(String row, String message) throws IOException {
    Dataset<Row> rows =
        sql("select " + row + " union all select id, array(id, 1) from range(5)").toDF("id", "v");
    BuildOptions cosine = Builds.TINY.withMetric(Metric.COSINE);
    assertRefused(rows, cosine, message);

    BuildReport report = build(rows, cosine.withMaxBadRows(1));
    assertThat(Builds.ids(index(), new float[] {1, 1}))
        .containsExactlyInAnyOrder("0", "1", "2", "3", "4");
    assertThat(report.skippedRows()).isEqualTo(1);
    assertThat(skipped(report)).singleElement().asString().contains(message.split(": "));
    assertThatThrownBy(() -> build(rows, cosine)).hasMessageContaining(message);
  }

  @Test
  void anIdWithTwoVectorsLosesBoth() throws IOException {
    Dataset<Row> rows = sql("select string(id % 5) as id, array(id, 1) as v from range(6)");
    assertRefused(
        rows, Builds.TINY.withMaxBadRows(1), "id 0: the id is repeated with another vector");

    assertThat(skipped(build(rows, 2))).hasSize(2);
    assertThat(Builds.ids(index(), ORIGIN)).containsExactly("1", "2", "3", "4");
  }

  @Test
  void refusesRowsThatItCannotTrust() {
    assertRefused(sql("select array(id, 1) as v from range(5)"), Builds.TINY, "has no id column");
    assertRefused(sql("select id, array(id, 1) as v from range(0)"), Builds.TINY, "no rows");
    assertRefused(
        sql("select id, array(double(reflect('java.lang.Math', 'random')), 1) as v from range(5)"),
        Builds.TINY,
        "the input changed");
  }

  @Test
  void freesItsOwnShuffleAndLeavesTheCallers() throws IOException {
    SparkContext spark = Builds.shared().sparkContext();
    int callers = spark.newShuffleId() + 1;
    JavaRDD<Row> shuffled =
        sql("select id, array(id, 1L) as v from range(5)").javaRDD().repartition(2);
    StructType schema = StructType.fromDDL("id long, v array<long>");
    MapOutputTrackerMaster tracker = (MapOutputTrackerMaster) spark.env().mapOutputTracker();

    build(Builds.shared().createDataFrame(shuffled, schema), 0);

    assertThat(tracker.containsShuffle(callers)).isTrue();
    assertThat(tracker.containsShuffle(spark.newShuffleId() - 1)).isFalse();
    assertThat(shuffled.count()).isEqualTo(5);
  }

  @Test
  void refusesACutOffFileUnderADataset() throws IOException {
    Path file = Files.writeString(folder.resolve("cut.parquet"), "PAR1 and no footer");
    assertRefused(
        Builds.shared().read().schema("id long, v array<float>").parquet(file.toString()),
        Builds.TINY,
        "cut.parquet");
  }

  @Test
  void aTableNameIsNeverAQuery() {
    for (String name : List.of("absent", "(select 1 as id, array(1, 2) as v)")) {
      assertThatThrownBy(
              () ->
                  new IndexBuilder(Builds.shared(), Builds.TINY)
                      .buildFromTable(name, index().toString()))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageStartingWith("table " + name);
    }
  }

  @Test
  void anIcebergTableGivesOneSnapshotWithoutItsDeletedRows() throws IOException {
    try (SparkSession spark =
        Builds.replacing(
            "local[2]",
            Map.of(
                "spark.sql.extensions",
                    "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
                "spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog",
                "spark.sql.catalog.lake.type", "hadoop",
                "spark.sql.catalog.lake.warehouse", folder.resolve("lake").toString()))) {
      spark.sql(
          """
          create table lake.db.docs using iceberg tblproperties ('write.delete.mode' = 'merge-on-read')
          as select id, array(float(id), 1f) as embedding from range(8)""");
      spark.sql("delete from lake.db.docs where id in (2, 5)");
      assertThat(spark.table("lake.db.docs.delete_files").count()).isPositive();
      Progress committer =
          (stage, time) -> {
            if (stage.equals("fit")) {
              spark.sql("insert into lake.db.docs values (8, array(8f, 1f))");
              spark.sql("delete from lake.db.docs where id = 0");
            }
          };

      new IndexBuilder(spark, Builds.TINY, committer)
          .buildFromTable("lake.db.docs", index().toString());
      assertThat(Builds.ids(index(), ORIGIN)).containsExactly("0", "1", "3", "4", "6", "7");
      new IndexBuilder(spark, Builds.TINY).buildFromTable("lake.db.docs", index().toString());
      assertThat(Builds.ids(index(), ORIGIN)).containsExactly("1", "3", "4", "6", "7", "8");
    }
  }

  @Test
  void aDeltaTableGivesOneSnapshotWithoutItsDeletedRows() throws IOException {
    try (SparkSession spark =
        Builds.replacing(
            "local[2]",
            Map.of(
                "spark.sql.extensions",
                "io.delta.sql.DeltaSparkSessionExtension",
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog",
                "spark.sql.warehouse.dir",
                folder.resolve("warehouse").toString(),
                "spark.sql.shuffle.partitions",
                1,
                "spark.databricks.delta.snapshotPartitions",
                1))) {
      Path files = folder.resolve("docs");
      String table = "delta.`" + files + "`";
      spark.sql(
          """
          create table %s using delta tblproperties ('delta.enableDeletionVectors' = true)
          as select id, array(float(id), 1f) as embedding from range(8)"""
              .formatted(table));
      spark.sql("delete from " + table + " where id in (2, 5)");
      assertThat(files).isDirectoryContaining("glob:**/deletion_vector_*");
      Progress committer =
          (stage, time) -> {
            if (stage.equals("fit")) {
              spark.sql("delete from " + table + " where id = 0");
            }
          };

      new IndexBuilder(spark, Builds.TINY, committer).buildFromTable(table, index().toString());
      assertThat(Builds.ids(index(), ORIGIN)).containsExactly("0", "1", "3", "4", "6", "7");
      new IndexBuilder(spark, Builds.TINY).buildFromTable(table, index().toString());
      assertThat(Builds.ids(index(), ORIGIN)).containsExactly("1", "3", "4", "6", "7");
    }
  }

  private void assertRefused(Dataset<Row> rows, BuildOptions options, String message) {
    assertThatThrownBy(() -> build(rows, options))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
    assertThat(index().resolve("builds")).doesNotExist();
  }

  private static List<String> skipped(BuildReport report) throws IOException {
    return Files.readAllLines(Path.of(URI.create(report.skippedList())));
  }

  private BuildReport build(Dataset<Row> rows, int maxBadRows) throws IOException {
    return build(rows, Builds.TINY.withMaxBadRows(maxBadRows));
  }

  private BuildReport build(Dataset<Row> rows, BuildOptions options) throws IOException {
    return new IndexBuilder(Builds.shared(), options).build(rows, index().toString());
  }

  private Path index() {
    return folder.resolve("index");
  }

  private static Dataset<Row> sql(String query) {
    return Builds.shared().sql(query);
  }
}
