package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.sun.management.ThreadMXBean;
import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What one more upserted row costs must not grow with the rows that are pending. */
class PendingCostTest {
  private static final int DIMENSION = 4;
  private static final int ROUNDS = 24;

  /** Every pass over the pending rows allocates for each of them, and so shows in these bytes. */
  @Test
  void storingAndSeeingARowAllocatesAtMostTwiceAsMuchWithHalfAMillionPending(@TempDir Path folder)
      throws IOException {
    assertThat(bytesForOneMore(folder.resolve("many"), 500_000))
        .isLessThan(2 * bytesForOneMore(folder.resolve("few"), 1000));
  }

  /** The mean over rounds that add rows, replace old ones, and merge the log. */
  private static long bytesForOneMore(Path folder, int pending) throws IOException {
    Indexes indexes = new Indexes(folder);
    indexes.store("0a", "", Vectors.embeddings(100, DIMENSION, 1), 0, 1);
    indexes.promote("0a");
    IndexUpdater updater = new IndexUpdater(indexes.location());
    float[][] vectors = new float[pending][];
    Arrays.fill(vectors, new float[DIMENSION]);
    updater.upsert(Upsert.of(LongStream.range(0, pending).toArray(), vectors));
    OpenOptions options =
        OpenOptions.defaults().withEngine(EngineChoice.CPU).withRefresh(Duration.ZERO);
    try (OctexIndex index = OctexIndex.open(indexes.location(), options)) {
      ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int round = 1; round <= ROUNDS; round++) {
        long id = round % 2 == 0 ? round : -round;
        float[] vector = {round, 0, 0, 0};
        updater.upsert(Upsert.of(new long[] {id}, new float[][] {vector}));
        assertThat(index.refresh().pending().rows()).isEqualTo(pending + (round + 1) / 2);
        assertThat(index.vectorOf(Long.toString(id)).orElseThrow()[0])
            .isCloseTo(round, within(0.01f));
      }
      return (threads.getCurrentThreadAllocatedBytes() - before) / ROUNDS;
    }
  }
}
