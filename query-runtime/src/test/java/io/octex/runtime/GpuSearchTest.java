package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.gpu.NeedsGpu;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NeedsGpu.class)
class GpuSearchTest extends SearchContract {
  @Override
  OpenOptions options() {
    return OpenOptions.defaults()
        .withEngine(EngineChoice.GPU)
        .withRefresh(Duration.ZERO)
        .withAudits(false);
  }

  @Test
  void theCpuGivesTheSameHits() throws IOException {
    assertSameHits(options().withEngine(EngineChoice.CPU), "cpu");
  }

  @Test
  void vectorsInHostMemoryGiveTheSameHits() throws IOException {
    assertSameHits(options().withVectors(OpenOptions.Vectors.HOST), "in host memory");
  }

  @Test
  void replicasInTwoContextsGiveTheSameHits() throws IOException {
    assertSameHits(options().withDevices(List.of(0, 0)), "replicated on 2 GPUs");
  }

  @Test
  void shardsSpreadOverTwoContextsGiveTheSameHits() throws IOException {
    assertSameHits(
        options().withDevices(List.of(0, 0)).withMemoryLimit(1000 << 20), "spread over 2 GPUs");
  }

  private void assertSameHits(OpenOptions options, String placement) throws IOException {
    try (OctexIndex other = open(options)) {
      assertThat(other.status().placement()).contains(placement);
      SearchOptions few =
          SearchOptions.k(10).withFilter(Filter.allow(LongStream.range(0, 300).toArray()));
      for (SearchOptions search :
          List.of(
              SearchOptions.k(10), SearchOptions.k(100), SearchOptions.k(10).withRecall(1), few)) {
        assertThat(Indexes.hits(other.search(QUERIES, search)))
            .isEqualTo(Indexes.hits(index.search(QUERIES, search)));
      }
    }
  }
}
