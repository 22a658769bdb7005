package io.octex.runtime.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.format.view.Delta;
import io.octex.format.view.Pending;
import io.octex.format.view.Place;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.Rows;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.engine.VectorPlace;
import io.octex.runtime.ids.ShardIds;
import io.octex.runtime.placement.Engines;
import io.octex.runtime.placement.LoadOptions;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SegmentsTest {
  private static final LoadOptions CPU =
      new LoadOptions(false, 1, List.of(), Long.MAX_VALUE, List.of(VectorPlace.ENGINE), 0, 1, null);
  private static final Ids NO_IDS = new Ids(IdType.INT64);

  private final Engines engines = Engines.open(CPU);
  private Segments built;

  @BeforeEach
  void loadTwoShards() throws IOException {
    Storage storage = new Storage("src/test/resources/format-1/l2-bytes", new Configuration());
    built = Segments.load(Version.live(storage), engines);
  }

  @AfterEach
  void close() {
    built.close();
    engines.close();
  }

  @Test
  void newRowsShareTheSearchersAndAllSegmentsButTheSmallOnes() throws IOException {
    try (Segments large = built.after(upserting(10_000, 3000));
        Segments one = large.after(upserting(20_000, 1));
        Segments two = one.after(upserting(20_001, 1));
        Segments merged = two.after(upserting(30_000, 400))) {
      assertThat(two.build().dispatcher()).isSameAs(built.build().dispatcher());
      assertThat(two.shards().ids()).startsWith(large.shards().ids().toArray(ShardIds[]::new));
      assertThat(flatRows(two)).containsExactly(3000, 2);
      assertThat(flatRows(merged)).containsExactly(3402);
    }
  }

  @Test
  void aSegmentIsFreedWithTheLastListThatHasIt() throws IOException {
    Segments next = built.after(upserting(10_000, 1));
    Segment shared = built.build().segments().get(0);

    built.close();
    built.close();
    assertThat(next.vectorOf(647)).isPresent();

    next.close();
    assertThatThrownBy(shared::retain).hasMessageContaining("no longer loaded");
  }

  @Test
  @Timeout(60)
  void closingRefusesNewCallsAndWaitsForThoseUnderWay() throws Exception {
    assertThat(built.retain()).isTrue();
    Thread closer = new Thread(built::close);
    closer.start();
    while (closer.isAlive() && closer.getState() != Thread.State.WAITING) {
      Thread.sleep(1);
    }

    assertThat(built.retain()).isFalse();
    assertThat(built.vectorOf(647)).isPresent();
    built.release();
    closer.join();
    assertThatThrownBy(built.build().segments().get(0)::retain)
        .hasMessageContaining("no longer loaded");
  }

  private Delta upserting(long firstId, int count) {
    Rows rows =
        new Rows(
            Ids.positions(firstId, count),
            new float[count * built.format().dimension()],
            ColumnBlock.NONE);
    return new Delta(
        NO_IDS, NO_IDS, rows.ids(), use -> use.accept(rows), Place.START, Pending.NONE);
  }

  private static List<Integer> flatRows(Segments rows) {
    return rows.shards().ids().stream().skip(2).map(segment -> segment.ids().size()).toList();
  }
}
