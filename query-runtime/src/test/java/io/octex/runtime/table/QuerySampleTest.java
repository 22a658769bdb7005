package io.octex.runtime.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Rows;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.Ids;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class QuerySampleTest {
  private static final int ROWS = 1000;

  @Test
  void keepsEachQueryWithItsColumnsHoweverTheyWereSplit() {
    Values owners = Values.of(ColumnType.INT64, IntStream.range(0, ROWS).boxed().toList());
    float[] vectors = new float[ROWS];
    IntStream.range(0, ROWS).forEach(row -> vectors[row] = row);
    Rows all =
        new Rows(
            Ids.positions(0, ROWS),
            vectors,
            new ColumnBlock(List.of(new Column("owner", ColumnType.INT64)), List.of(owners)));
    QuerySample whole = new QuerySample(50);
    whole.add(all);
    Rows expected = whole.rows().orElseThrow();

    List<QuerySample> parts =
        List.of(new QuerySample(50), new QuerySample(50), new QuerySample(50));
    for (int first = ROWS - 10; first >= 0; first -= 10) {
      parts.get(first % 3).add(all.slice(first, first + 10));
    }
    Rows merged = parts.stream().reduce(QuerySample::merge).orElseThrow().rows().orElseThrow();

    assertThat(merged.vectors()).hasSize(50).doesNotHaveDuplicates().isEqualTo(expected.vectors());
    for (int row = 0; row < merged.size(); row++) {
      assertThat(merged.columns().values(0).number(row))
          .isEqualTo(merged.ids().number(row))
          .isEqualTo((long) merged.vectors()[row]);
    }
    assertThat(new QuerySample(50).rows()).isEmpty();
  }
}
