package io.octex.files.column;

import static io.octex.files.TestFiles.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.data.OptionName;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnChoiceTest {
  @Test
  void findsTheVectorColumn() {
    assertThat(among("id", "bytes:INTEGER_LIST").vectorColumn(null).name()).isEqualTo("bytes");
    assertThat(among("tokens:INTEGER_LIST", "Embedding:FLOAT_LIST").vectorColumn(null).name())
        .isEqualTo("Embedding");
    assertThat(among("a:FLOAT_LIST", "B:FLOAT_LIST").vectorColumn("b").name()).isEqualTo("B");
    assertThat(among("a:FLOAT_LIST", "A:FLOAT_LIST").vectorColumn("A").name()).isEqualTo("A");
  }

  @Test
  void doesNotGuessBetweenVectorColumns() {
    assertRefused(
        () -> among("vector:FLOAT_LIST", "title:FLOAT_LIST").vectorColumn(null),
        "vector (list of floats), title (list of floats)",
        OptionName.VECTOR_COLUMN.toString());
    assertRefused(
        () -> among("codes:INTEGER_LIST", "box:FLOAT_LIST").vectorColumn(null),
        "codes (list of integers), box");
    assertRefused(
        () -> among("embedding:OTHER", "tokens:INTEGER_LIST").vectorColumn(null),
        "'embedding' is not a list");
    assertRefused(
        () -> among("id", "text").vectorColumn(null),
        "no column is a list",
        "id (integer or string), text");
    assertRefused(
        () -> among("v:FLOAT_LIST").vectorColumn("w"),
        "no column 'w'",
        OptionName.VECTOR_COLUMN + " can be v");
    assertRefused(() -> among("id", "v:FLOAT_LIST").vectorColumn("id"), "'id' is not a list");
  }

  @ParameterizedTest
  @CsvSource({
    "image/embedding:FLOAT_LIST, image.embedding",
    "embedding/list:FLOAT_LIST, embedding",
    "input_ids:INTEGER_LIST text/embedding:FLOAT_LIST, text.embedding",
    "input_ids:INTEGER_LIST titleVector:FLOAT_LIST, titleVector",
    "embedding:FLOAT_LIST image/embedding:FLOAT_LIST, embedding",
    "embedding_768:FLOAT_LIST meta/bbox:FLOAT_LIST, embedding_768",
    "v:FLOAT_LIST meta/tokens:INTEGER_LIST, v",
    "values:FLOAT_LIST sparse/indices:INTEGER_LIST sparse/values:FLOAT_LIST, values",
    "v:FLOAT_LIST embedding_model has_embedding:OTHER, v"
  })
  void weighsNestedListsAndNames(String columns, String expected) {
    assertThat(among(columns.split(" ", -1)).vectorColumn(null).name()).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "bbox:FLOAT_LIST image/embedding:FLOAT_LIST",
        "bbox:FLOAT_LIST image/clip:FLOAT_LIST",
        "bbox:FLOAT_LIST image/embedding:INTEGER_LIST",
        "input_ids:INTEGER_LIST text/output:FLOAT_LIST",
        "title_vec:FLOAT_LIST body/vec:FLOAT_LIST",
        "input_ids:INTEGER_LIST text_embedding:OTHER",
        "input_ids:INTEGER_LIST features/indices:INTEGER_LIST features/values:FLOAT_LIST"
      })
  void doesNotTakeAPlainListBesideOneThatMayBeTheVector(String columns) {
    ColumnChoice choice = among(columns.split(" ", -1));
    String plain = columns.substring(0, columns.indexOf(':'));
    assertRefused(
        () -> choice.vectorColumn(null), plain + " (list of", OptionName.VECTOR_COLUMN.toString());
    assertThat(choice.vectorColumn(plain).name()).isEqualTo(plain);
  }

  @Test
  void findsTheIdColumn() {
    assertThat(among("user_id", "ID").idColumn(null).map(InputColumn::name)).contains("ID");
    assertThat(among("text", "_id").idColumn(null).map(InputColumn::name)).contains("_id");
    assertThat(among("id", "category_id").idColumn("").map(InputColumn::name)).isEmpty();
    assertThat(among("id", "Key").idColumn("key").map(InputColumn::name)).contains("Key");
    assertThat(among("label", "grid").idColumn(null).map(InputColumn::name)).isEmpty();
  }

  @Test
  void doesNotGuessBetweenIdColumns() {
    assertRefused(
        () -> among("doc_id", "user_id").idColumn(null),
        "doc_id (",
        "user_id (",
        OptionName.ID_COLUMN.toString());
    assertRefused(
        () -> among("id:OTHER", "key").idColumn(null), "'id' is not an integer", "can be key");
    assertRefused(() -> among("id", "_id").idColumn(null), "several", " id (", "_id (");
    for (String name : List.of("category_id", "docId", "uuid", "KEY", "__index_level_0__")) {
      assertRefused(
          () -> among(name, "valid").idColumn(null),
          "could be in " + name + " (",
          OptionName.ROW_POSITIONS.toString());
    }
    assertRefused(() -> among("Id", "ID").idColumn(null), "Id (", "ID (");
  }

  /**
   * Each column is a name, with slashes if it is nested, followed by its kind unless it could hold
   * ids.
   */
  private static ColumnChoice among(String... columns) {
    return new ColumnChoice(
        "table.parquet",
        Stream.of(columns)
            .map(column -> (column + ":INTEGER_OR_STRING").split(":", -1))
            .map(parts -> new InputColumn(parts[0], InputColumn.Kind.valueOf(parts[1])))
            .map(
                flat ->
                    new InputColumn(
                        List.of(flat.name().split("/", -1)), flat.kind(), flat.type(), false))
            .toList());
  }
}
