package io.octex.builder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.builder.input.Input;
import io.octex.files.VectorFiles;
import io.octex.files.VectorInput;
import io.octex.files.column.Columns;
import io.octex.format.Manifest;
import io.octex.format.history.Version;
import io.octex.lattice.column.Column;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ColumnsTest {
  private static final BuildOptions QUICK = Builds.TINY.withTargetRecall(1);

  @TempDir Path folder;

  @Test
  void aDatasetItsTableAndItsPartitionedFilesGiveTheSameBuild() throws IOException {
    Dataset<Row> rows =
        Builds.shared()
            .sql(
                """
      SELECT id, array(float(id % 7), 1F) AS vector, elt(int(id % 4) + 1, 'a/b=c%', '007', 'a b+:', NULL) AS tenant,
        id % 2 = 0 AS flag, tinyint(-id) AS tiny, smallint(id) AS small, if(id = 1, NULL, int(id)) AS n,
        if(id = 1, float('NaN'), float(id / 10)) AS f, -double(id) AS d, CAST(id / 4 AS decimal(30, 2)) AS price,
        date_add(DATE '1969-12-31', int(id)) AS day, timestamp_micros(id - 1) AS at,
        TIMESTAMP_NTZ '2024-03-31 02:30:00' AS local, array('é', NULL, string(id)) AS tags,
        if(id = 1, array(), array(int(id), NULL)) AS counts, named_struct('k', id) AS meta, binary('a') AS blob
      FROM range(0, 40, 1, 2)""");
    List<String> names =
        List.of(
            "tenant", "flag", "tiny", "small", "n", "f", "d", "price", "day", "at", "local", "tags",
            "counts", "meta.k");
    IndexBuilder builder = new IndexBuilder(Builds.shared(), QUICK.withColumns(names));
    Path index = folder.resolve("index");
    String files = folder.resolve("files").toString();
    rows.write().partitionBy("tenant").parquet(files);
    rows.createOrReplaceTempView("with_columns");

    builder.build(rows, index.toString());

    assertThat(Builds.soundLive(index).manifest().columns().toString())
        .isEqualTo(
            "[tenant string, flag boolean, tiny int8, small int16, n int32, f float, d double, price decimal(30,2), day date, at timestamp, local timestamp_ntz, tags list<string>, counts list<int32>, meta.k int64]");
    Map<String, List<Object>> stored = stored(Builds.soundLive(index));
    assertThat(stored).hasSize(40);
    assertThat(stored.get("0").toString())
        .isEqualTo(
            "[a/b=c%, true, 0, 0, 0, 0.0, -0.0, 0.00, 1969-12-31, 1969-12-31T23:59:59.999999Z, 2024-03-31T02:30, [é, null, 0], [0, null], 0]");
    assertThat(stored.get("1").toString())
        .isEqualTo(
            "[007, false, -1, 1, null, NaN, -1.0, 0.25, 1970-01-01, 1970-01-01T00:00:00Z, 2024-03-31T02:30, [é, null, 1], [], 1]");
    assertThat(builder.buildFromTable("with_columns", index.toString()).outcome())
        .isEqualTo(BuildReport.Outcome.UNCHANGED);
    assertThat(builder.buildFromFiles(files, index.toString()).outcome())
        .isEqualTo(BuildReport.Outcome.UNCHANGED);
    for (String name : List.of("blob", "meta", "prize")) {
      assertThatThrownBy(
              () ->
                  new IndexBuilder(Builds.shared(), QUICK.withColumns(List.of(name)))
                      .build(rows, index.toString()))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("column '" + name + "'");
    }
  }

  @Test
  void aChangedValueMakesANewBuildAndALostColumnHoldsIt() throws IOException {
    Path index = folder.resolve("index");
    BuildOptions both = QUICK.withColumns(List.of("a", "b"));
    BuildReport first = build(index, both, "1,[1],x,1", "2,[1],y,2");
    Manifest.ShardFiles shard = Builds.soundLive(index).manifest().shards().get(0);

    BuildReport swapped = build(index, both, "1,[1],y,1", "2,[1],x,2");
    BuildReport fewer =
        build(index, QUICK.withColumns(List.of("b:double")), "1,[1],y,1", "2,[1],x,2");

    assertThat(swapped.outcome()).isEqualTo(BuildReport.Outcome.PUBLISHED);
    assertThat(swapped.build()).isNotEqualTo(first.build());
    assertThat(fewer.outcome()).isEqualTo(BuildReport.Outcome.HELD);
    assertThat(fewer.reasons())
        .containsExactly(
            "it lacks the live version's column 'a'",
            "its column 'b' is double, but the live version's is int64");
    assertThat(stored(Builds.soundLive(index)))
        .isEqualTo(Map.of("1", List.of("y", 1L), "2", List.of("x", 2L)));
    Files.writeString(index.resolve(shard.parts().get(0).column("b").path()), "damaged");
    assertThat(Version.named(Builds.storage(index), first.build()).faults())
        .singleElement()
        .asString()
        .contains("column-01-00000.arrow");
  }

  @Test
  void textInDoubtTakesTheLiveVersionsType() throws IOException {
    Path index = folder.resolve("index");
    BuildOptions untyped = QUICK.withColumns(List.of("a", "b"));
    assertThatThrownBy(() -> build(index, untyped, "1,[1],3.1,9", "2,[2],3.10,-"))
        .hasMessageContaining("a:string or a:double");

    build(index, QUICK.withColumns(List.of("a:string", "b:int32")), "1,[1],3.1,9", "2,[2],3.10,-");

    assertThat(build(index, untyped, "1,[1],3.1,9", "2,[2],3.10,-").outcome())
        .isEqualTo(BuildReport.Outcome.UNCHANGED);
    assertThat(stored(Builds.soundLive(index)))
        .isEqualTo(Map.of("1", List.of("3.1", 9L), "2", Arrays.asList("3.10", null)));
  }

  @Test
  void aRepeatedIdStaysOnlyIfItsColumnsAgree() throws IOException {
    Path index = folder.resolve("index");

    BuildReport report =
        build(
            index,
            QUICK.withColumns(List.of("a")).withMaxBadRows(3),
            "1,[1],x,",
            "1,[1],x,",
            "2,[1],x,",
            "2,[1],y,",
            "3,[1],z,");

    assertThat(stored(Builds.soundLive(index)))
        .isEqualTo(Map.of("1", List.of("x"), "3", List.of("z")));
    assertThat(Files.readString(Path.of(URI.create(report.skippedList()))))
        .contains("with another vector or other columns");
  }

  /** Half of the rows are twins, whose text is many times what a part should hold. */
  @Test
  void twinsKeepTheirOwnValuesWhereTheirPartSpills() throws IOException {
    IntFunction<String> text = id -> ("text " + id + " ").repeat(id % 300 + 1);
    Path input =
        write(
            IntStream.range(0, 400)
                .map(i -> i * 7 % 400)
                .mapToObj(id -> "%d,[%d],%s,%d".formatted(id, id % 2 * id, text.apply(id), -id))
                .toArray(String[]::new));
    VectorInput files =
        VectorFiles.open(
            input.toString(), Columns.AUTOMATIC.withValues(List.of("a", "b")), new Configuration());
    Path index = folder.resolve("index");

    Manifest built =
        Builds.withParts(
            Input.of(
                JavaSparkContext.fromSparkContext(Builds.shared().sparkContext()),
                files,
                new Configuration()),
            index,
            60_000,
            2,
            Builds.input(
                Vectors.writeFbin(folder.resolve("queries.fbin"), new float[][] {{1}}).toString()),
            Progress.NONE);

    assertThat(
            built.shards().stream()
                .flatMap(shard -> shard.parts().stream())
                .mapToLong(part -> part.column("a").bytes()))
        .hasSizeGreaterThan(6)
        .anyMatch(bytes -> bytes > 3 * 60_000);
    assertThat(stored(Builds.soundLive(index)))
        .isEqualTo(
            IntStream.range(0, 400)
                .boxed()
                .collect(
                    Collectors.toMap(String::valueOf, id -> List.of(text.apply(id), (long) -id))));
  }

  private BuildReport build(Path index, BuildOptions options, String... lines) throws IOException {
    return Builds.tiny(write(lines).toString(), index, options);
  }

  private Path write(String... lines) throws IOException {
    return Files.writeString(
        folder.resolve("input.csv"), "id,vector,a,b\n" + String.join("\n", lines));
  }

  /** Each id's values. */
  private static Map<String, List<Object>> stored(Version version) throws IOException {
    Manifest manifest = version.manifest();
    Map<String, List<Object>> rows = new HashMap<>();
    for (Manifest.ShardFiles shard : manifest.shards()) {
      Ids ids = new Ids(manifest.idType());
      version.files().readIds(shard.parts(), ids.type(), block -> ids.addAll(block.ids()));
      for (Column column : manifest.columns()) {
        List<Object> values = new ArrayList<>();
        version.files().readColumn(shard.parts(), column, block -> values.addAll(block.asList()));
        assertThat(values).hasSize(ids.size());
        for (int i = 0; i < ids.size(); i++) {
          rows.computeIfAbsent(ids.text(i), id -> new ArrayList<>()).add(values.get(i));
        }
      }
    }
    return rows;
  }
}
