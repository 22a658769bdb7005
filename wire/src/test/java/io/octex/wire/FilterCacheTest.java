package io.octex.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FilterCacheTest {
  private final FilterCache filters = new FilterCache();

  @Test
  void recentRequestsWithTheSameIdsShareAFilter() {
    Object first = filters.ofIds(List.of("1"), null);
    assertThat(filters.ofIds(List.of("1"), null)).isSameAs(first);
    assertThat(filters.ofIds(null, List.of("1"))).isNotSameAs(first);
    IntStream.range(2, 20).forEach(id -> filters.ofIds(List.of("" + id), null));
    assertThat(filters.ofIds(List.of("1"), null)).isNotSameAs(first);
  }

  @Test
  void predicatesAreKeptUpToANumberAndASize() {
    Object first = filters.ofPredicate("a = 0");
    IntStream.range(1, 256).forEach(value -> filters.ofPredicate("a = " + value));
    assertThat(filters.ofPredicate("a = 0")).isSameAs(first);
    IntStream.range(0, 256).forEach(value -> filters.ofPredicate("b = " + value));
    Object second = filters.ofPredicate("a = 0");
    assertThat(second).isNotSameAs(first);
    IntStream.range(0, 200)
        .forEach(value -> filters.ofPredicate("c = " + value + " ".repeat(6000)));
    assertThat(filters.ofPredicate("a = 0")).isNotSameAs(second);
  }
}
