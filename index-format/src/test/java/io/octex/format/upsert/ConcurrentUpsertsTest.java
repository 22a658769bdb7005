package io.octex.format.upsert;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.format.FakeIndex;
import io.octex.format.history.Version;
import io.octex.format.history.VersionSwitch;
import io.octex.format.settle.LeftBehind;
import io.octex.format.storage.RemoteFileSystem;
import io.octex.format.tables.BuildFiles;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Rows;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.Metric;
import io.octex.lattice.data.Parallel;
import io.octex.lattice.fit.Tuning;
import io.octex.lattice.model.Model;
import io.octex.lattice.testing.Shards;
import io.octex.lattice.testing.Vectors;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writers on slow storage must not get in each other's way. */
class ConcurrentUpsertsTest {
  private static final int WRITERS = 8;
  private static final int UPSERTS = 96;
  private static final float[][] ROWS = Vectors.embeddings(20, 4, 1);

  /** {@code -Doctex.requestMillis=30} also prints the rates. */
  private static final int REQUEST_MILLIS = Integer.getInteger("octex.requestMillis", 3);

  @TempDir Path folder;

  @AfterEach
  void removeHook() {
    RemoteFileSystem.hook = RemoteFileSystem.NO_HOOK;
  }

  /**
   * Writers wait side by side, so they keep up with one unless each makes eight times the requests.
   */
  @Test
  void eightWritersMakeAtMostFourTimesTheRequestsOfOne() throws Exception {
    double alone = requestsForEach(1, UPSERTS / 4);

    assertThat(requestsForEach(WRITERS, UPSERTS)).isLessThan(4 * alone);
  }

  private double requestsForEach(int writers, int upserts) throws Exception {
    FakeIndex index = new FakeIndex(folder.resolve("writers-" + writers));
    Model model = Shards.fit(ROWS, Metric.L2, Tuning.AUTOMATIC);
    Version.write(
        index.storage(),
        index.manifest("a", new BuildFiles(index.storage(), "a").writeModel(model)));
    VersionSwitch.promote(index.storage(), "a");
    AtomicInteger requests = new AtomicInteger();
    RemoteFileSystem.hook =
        (call, path) -> {
          if (call != RemoteFileSystem.Call.READ) {
            requests.incrementAndGet();
            LockSupport.parkNanos(REQUEST_MILLIS * 1_000_000L);
          }
        };
    long start = System.nanoTime();
    Parallel.map(
        IntStream.range(0, writers).boxed().toList(),
        writer -> {
          UpsertWriter log = new UpsertWriter(index.storageOn(RemoteFileSystem.class));
          for (int id = writer; id < upserts; id += writers) {
            Values prices = Values.of(ColumnType.DOUBLE, List.of(1.0));
            ColumnBlock columns = new ColumnBlock(log.target("label").columns(), List.of(prices));
            Rows row = new Rows(Ids.of(IdType.INT64, new long[] {id}), ROWS[0], columns);
            log.write(new UpsertRequest("a row", "label", row, new Ids(IdType.INT64), null));
          }
          return writer;
        });
    double seconds = (System.nanoTime() - start) / 1e9;
    if (System.getProperty("octex.requestMillis") != null) {
      System.out.println(
          writers
              + " writer(s): "
              + upserts / seconds
              + " a second, "
              + requests.get() / upserts
              + " requests each");
    }
    assertThat(LeftBehind.in(Version.live(index.storage())).pending().rows()).isEqualTo(upserts);
    return (double) requests.get() / upserts;
  }
}
