package io.octex.builder.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.builder.Builds;
import io.octex.files.VectorFiles;
import io.octex.files.column.Columns;
import io.octex.files.row.BadRow;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.InvalidInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A table means what its own Parquet files mean. */
class DatasetColumnsTest {
  /** The ids, the vectors and the bad rows' causes, as text. */
  private record Read(Columns columns, IdType idType, List<String> rows) {}

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          array(9, 9, 9) as input_ids, named_struct('embedding', array(.5f, 2f)) as doc |       | doc.embedding
          array(9, 9, 9, 9) as bbox, '[0.5, 2]'    as embedding                        |       | embedding
          array(9, 9, 9) as input_ids, '[0.5, 2]' as text_embedding                     |       | text_embedding
          array(9) as bbox, named_struct('a', named_struct('vec', array(.5, 2))) as m   |       | m.a.vec
          named_struct('list', array(struct(.5 as element), struct(2.0 as element))) v  |       | v
          named_struct('a', array(9f), 'b', array(.5f, 2f)) as doc                      | DOC.b | doc.b
          named_struct('a.b', array(.5f, 2f)) as doc, '[1]' as title                    | doc.a.b | doc.a.b
          array(.5f, 2f) as embedding, '[9, 9]' as title                                |       | embedding
          """)
  void findsTheVector(String columns, String requested, String taken) throws IOException {
    assertThat(readBothWays("7 as id, " + columns, new Columns(null, requested)))
        .isEqualTo(new Read(new Columns("id", taken), IdType.INT64, List.of("7", "[0.5, 2.0]")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          double(-7)                                  | INT64  | -7
          float(7)                                    | INT64  | 7
          cast(7 as decimal(9,2))                     | INT64  | 7
          cast(-7 as decimal(38,0))                   | INT64  | -7
          cast(-7 as decimal(19,0))                   | INT64  | -7
          cast(18446744073709551615 as decimal(20,0)) | UINT64 | 18446744073709551615
          cast(18446744073709551615 as decimal(38,0)) | INT64  | does not fit int64
          double(7.5)                                 | INT64  | is not a whole number
          float(16777216)                             | INT64  | may have been rounded
          """)
  void readsTheId(String id, IdType type, String result) throws IOException {
    Read read =
        readBothWays(
            "struct(" + id + " as key) as doc, array(1f) as v", new Columns("doc.key", null));
    assertThat(read.idType()).isEqualTo(type);
    assertThat(read.rows().get(0)).contains(result);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          array(9f, 9f) as bbox, named_struct('values', array(1f, 2f)) as doc | several columns could be
          array(9f, 9f) as bbox, named_struct('embedding', array(1f, 2f)) doc | several columns could be
          array(9f, 9f) as bbox, '[0.5, 2.5]' as embedding                    | several columns could be
          array(9, 9) as input_ids, '[0.5 2.5]' as embedding                  | is not written as [1,2,3]
          array(9, 9) as input_ids, binary('ab') as embedding                 | not a list of numbers but binary
          """)
  void refusesToGuess(String columns, String message) {
    assertThatThrownBy(() -> DatasetInput.of(table("7 as id, " + columns), "t", Columns.AUTOMATIC))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }

  private Read readBothWays(String columns, Columns requested) throws IOException {
    String files = folder.resolve("table").toString();
    table(columns).write().parquet(files);
    Read ofTable = read(DatasetInput.of(Builds.shared().read().parquet(files), "t", requested));
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(Builds.shared().sparkContext());
    assertThat(
            read(
                Input.of(
                    spark,
                    VectorFiles.open(files, requested, new Configuration()),
                    new Configuration())))
        .isEqualTo(ofTable);
    return ofTable;
  }

  private static Read read(Input input) {
    return new Read(
        input.columns(),
        input.idType(),
        List.copyOf(input.blocks().flatMap(block -> describe(block).iterator()).collect()));
  }

  private static List<String> describe(InputBlock block) {
    List<String> parts = new ArrayList<>();
    block.rows().badRows().stream().map(BadRow::cause).forEach(parts::add);
    IntStream.range(0, block.rows().rows()).mapToObj(block.rows().ids()::text).forEach(parts::add);
    parts.add(Arrays.toString(block.rows().values()));
    return parts;
  }

  private static Dataset<Row> table(String columns) {
    return Builds.shared().sql("select " + columns);
  }
}
