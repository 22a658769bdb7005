package io.octex.files.spi;

import static io.octex.files.TestFiles.assertRefused;
import static io.octex.files.TestFiles.fixture;
import static io.octex.files.TestFiles.open;
import static io.octex.files.TestFiles.read;
import static io.octex.files.TestFiles.writeParquet;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.files.VectorInput;
import io.octex.lattice.data.OptionName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PandasIndexTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"pandas-index.parquet", "pandas-index.arrow"})
  void takesARangeCalledIdForTheIds(String name) throws IOException {
    VectorInput input = open(fixture(name));
    assertThat(read(input).ids()).containsExactly("1000", "998", "996", "994", "992");
    assertThat(input.positional()).isFalse();
    assertThat(input.idColumn()).isEqualTo("id");
    assertThat(read(open(fixture(name), "", null)).ids()).startsWith("0", "1");
  }

  @Test
  void asksAboutAnyOtherIndex() throws IOException {
    Path sku = frame("sku.parquet", range("'sku'", 10, 12));
    assertRefused(
        () -> open(sku), "could be in sku (pandas index)", OptionName.ID_COLUMN.toString());
    assertThat(read(open(sku, "SKU", null)).ids()).containsExactly("10", "11");

    Path unnamed = frame("unnamed.parquet", range("null", 10, 12));
    assertRefused(() -> open(unnamed), "could be in __index_level_0__");
    assertThat(read(open(unnamed, "__index_level_0__", null)).ids()).containsExactly("10", "11");

    assertRefused(() -> open(frame("stored.parquet", "'label'")), "could be in label");
  }

  @Test
  void passesOverAnIndexThatOnlyCountsTheRows() throws IOException {
    frame("1.parquet", range("'row'", 0, 2));
    frame("2.parquet", range("null", 2, 4));
    frame("3.parquet", range("null", 0, 2));
    assertThat(open(folder).positional()).isTrue();
    assertThat(read(folder).ids()).containsExactly("0", "1", "2", "3", "4", "5");
  }

  @Test
  void doesNotStretchARangeOverOtherRows() {
    assertRefused(() -> open(frame("a.parquet", range("'id'", 10, 11))), "'id' was not saved");
  }

  private static String range(String name, int start, int stop) {
    return "{'kind': 'range', 'name': %s, 'start': %d, 'stop': %d, 'step': 1}"
        .formatted(name, start, stop);
  }

  /** Two rows. */
  private Path frame(String name, String index) throws IOException {
    String metadata = ("{'index_columns': [" + index + "]}").replace('\'', '"');
    return writeParquet(
        folder.resolve(name),
        "required int64 label; repeated float v;",
        2,
        (row, i) -> row.append("label", 5L).append("v", 1f),
        builder -> builder.withExtraMetaData(Map.of("pandas", metadata)));
  }
}
