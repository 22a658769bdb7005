package io.octex.lattice.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.octex.lattice.testing.RandomFilters;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShardFilterTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void listsEachRowOnceThatHasAPassingPosition(boolean twins) {
    RandomFilters random = new RandomFilters(300, twins, 1);
    RowPositions rows = random.rows();
    Set<String> sources = new HashSet<>();
    for (int round = 0; round < 600; round++) {
      RandomFilters.Known known = random.next(3);
      PositionSet allowed = round % 2 == 0 ? null : random.allowed(round / 600.0);
      ShardFilter filter = new ShardFilter(rows, allowed, List.of(known.condition()));
      int[] expected =
          IntStream.range(0, rows.rows())
              .filter(
                  row ->
                      IntStream.range(rows.start(row), rows.start(row + 1))
                          .anyMatch(
                              known.oracle().and(at -> allowed == null || allowed.contains(at))))
              .toArray();

      assertThat(Arrays.stream(filter.passingRows(0)).sorted().toArray())
          .as("round %d", round)
          .isEqualTo(expected);
      Source source = filter.source(0);
      sources.add(source.test() != null ? "postings" : source.allowed() != null ? "set" : "all");
    }
    assertThat(sources).hasSize(3);
  }

  @Test
  void testsOnlyThePositionsOfTheNarrowestPart() {
    RankedColumn tenant =
        RankedColumn.of(IntStream.range(0, 1000).map(at -> at % 100).toArray(), 100);
    RankedColumn price = RankedColumn.of(IntStream.range(0, 1000).toArray(), 1000);
    Condition both =
        Condition.all(List.of(Condition.within(price, 0, 300), Condition.within(tenant, 7, 8)));

    assertThat(Source.of(both, null, 1000).count()).isEqualTo(10);
    assertThat(both.share()).isCloseTo(0.003, within(1e-9));
  }

  @ParameterizedTest
  @CsvSource({"600, 600", "750, 750", "751, 1000"})
  void postingsServeForUpToThreeQuartersOfThePositions(int passing, int tested) {
    RankedColumn price = RankedColumn.of(IntStream.range(0, 1000).toArray(), 1000);

    assertThat(Source.of(Condition.within(price, 0, passing), null, 1000).count())
        .isEqualTo(tested);
  }
}
