package io.octex.files;

import static io.octex.files.TestFiles.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnChoiceTest {
  @Test
  void findsTheVectorColumn() {
    assertThat(among("id", "bytes:INTEGER_LIST").vector(null)).isEqualTo("bytes");
    assertThat(among("tokens:INTEGER_LIST", "Embedding:FLOAT_LIST").vector(null))
        .isEqualTo("Embedding");
    assertThat(among("a:FLOAT_LIST", "B:FLOAT_LIST").vector("b")).isEqualTo("B");
    assertThat(among("a:FLOAT_LIST", "A:FLOAT_LIST").vector("A")).isEqualTo("A");
  }

  @Test
  void doesNotGuessBetweenVectorColumns() {
    assertRefused(
        () -> among("vector:FLOAT_LIST", "title:FLOAT_LIST").vector(null),
        "vector (list of floats), title (list of floats)",
        "--vector-column");
    assertRefused(
        () -> among("codes:INTEGER_LIST", "box:FLOAT_LIST").vector(null),
        "codes (list of integers), box");
    assertRefused(
        () -> among("embedding:OTHER", "tokens:INTEGER_LIST").vector(null),
        "'embedding' is not a list");
    assertRefused(
        () -> among("id", "text").vector(null),
        "no column is a list",
        "id (integer or string), text");
    assertRefused(
        () -> among("v:FLOAT_LIST").vector("w"), "no column 'w'", "--vector-column can be v");
    assertRefused(() -> among("id", "v:FLOAT_LIST").vector("id"), "'id' is not a list");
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
    assertThat(among(columns.split(" ", -1)).vector(null)).isEqualTo(expected);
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
    assertRefused(() -> choice.vector(null), plain + " (list of", "--vector-column");
    assertThat(choice.vector(plain)).isEqualTo(plain);
  }

  @Test
  void findsTheIdColumn() {
    assertThat(among("user_id", "ID").id(null)).contains("ID");
    assertThat(among("text", "_id").id(null)).contains("_id");
    assertThat(among("id", "category_id").id("")).isEmpty();
    assertThat(among("id", "Key").id("key")).contains("Key");
    assertThat(among("label", "grid").id(null)).isEmpty();
  }

  @Test
  void doesNotGuessBetweenIdColumns() {
    assertRefused(
        () -> among("doc_id", "user_id").id(null), "doc_id (", "user_id (", "--id-column");
    assertRefused(() -> among("id:OTHER", "key").id(null), "'id' is not an integer", "can be key");
    assertRefused(() -> among("id", "_id").id(null), "several", " id (", "_id (");
    for (String name : List.of("category_id", "docId", "uuid", "KEY", "__index_level_0__")) {
      assertRefused(
          () -> among(name, "valid").id(null), "could be in " + name + " (", "--id-column \"\"");
    }
    assertRefused(() -> among("Id", "ID").id(null), "Id (", "ID (");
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
            .map(parts -> new ColumnChoice.Column(parts[0], ColumnChoice.Kind.valueOf(parts[1])))
            .map(
                flat ->
                    new ColumnChoice.Column(
                        List.of(flat.name().split("/", -1)), flat.kind(), flat.type(), false))
            .toList());
  }
}
