package io.octex.server.endpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FilterCacheTest {
  @Test
  void recentRequestsWithTheSameIdsShareAFilter() {
    FilterCache filters = new FilterCache();
    Object first = filters.of(List.of("1"), null);
    assertThat(filters.of(List.of("1"), null)).isSameAs(first);
    assertThat(filters.of(null, List.of("1"))).isNotSameAs(first);
    IntStream.range(2, 20).forEach(id -> filters.of(List.of("" + id), null));
    assertThat(filters.of(List.of("1"), null)).isNotSameAs(first);
  }
}
