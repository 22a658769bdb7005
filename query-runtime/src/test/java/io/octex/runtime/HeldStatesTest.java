package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.testing.Vectors;
import io.octex.runtime.refresh.LiveIndex;
import io.octex.runtime.refresh.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a runtime keeps in memory for routers, and that it frees the rest. */
class HeldStatesTest {
  private static final Duration LONG = Duration.ofDays(1);
  private static final float[][] ROWS = Vectors.embeddings(100, 8, 1);

  private Indexes indexes;
  private LiveIndex live;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    indexes = new Indexes(folder);
    indexes.store("0a", ROWS, 0, 1);
    indexes.promote("0a");
    OpenOptions options = OpenOptions.defaults().withEngine(EngineChoice.CPU);
    live = LiveIndex.open(indexes.storage(), null, null, options.loadOptions(), false);
  }

  @AfterEach
  void closingFreesAll() {
    List<Snapshot> kept = live.hold("", "", LONG);
    live.close();
    assertThat(kept).noneMatch(HeldStatesTest::isLoaded);
  }

  @Test
  void onlyTheStatesThatWereHeldOrOfferedLastOutliveARefresh() throws IOException {
    List<Snapshot> seen = new ArrayList<>(List.of(live.peek()));
    for (int id = 1; id <= 5; id++) {
      hold(seen.get(Math.min(2, id - 1)), LONG);
      new IndexUpdater(indexes.location())
          .upsert(Upsert.of(new long[] {id}, new float[][] {ROWS[0]}).withLabel("model-0a"));
      live.refreshNow();
      seen.add(live.peek());
    }
    assertThat(seen)
        .map(HeldStatesTest::isLoaded)
        .containsExactly(false, true, true, false, true, true);
    assertThat(live.withState(seen.get(2).state(), Snapshot::place)).contains(seen.get(2).place());
    assertThat(live.withState(seen.get(3).state(), Snapshot::place)).isEmpty();

    seen.forEach(snapshot -> hold(snapshot, Duration.ZERO));
    live.refreshNow();
    assertThat(seen).filteredOn(HeldStatesTest::isLoaded).containsExactly(seen.get(5));
  }

  @Test
  void aThirdBuildReplacesTheOneThatRoutersDoNotUse() throws IOException {
    Snapshot first = live.peek();
    hold(first, LONG);
    Snapshot second = swapTo("0b");
    assertThat(List.of(first, second)).allMatch(HeldStatesTest::isLoaded);

    Snapshot third = swapTo("0c");
    assertThat(List.of(first, second, third))
        .map(HeldStatesTest::isLoaded)
        .containsExactly(true, false, true);

    hold(third, LONG);
    Snapshot fourth = swapTo("0d");
    assertThat(List.of(first, third, fourth))
        .map(HeldStatesTest::isLoaded)
        .containsExactly(false, true, true);

    hold(third, Duration.ZERO);
    live.refreshNow();
    assertThat(isLoaded(third)).isFalse();
  }

  @Test
  void aRollbackToTheHeldBuildLoadsNothing() throws IOException, InterruptedException {
    Snapshot first = live.peek();
    hold(first, LONG);
    Snapshot second = swapTo("0b");
    Thread.sleep(1000); // A commit's time is in whole seconds.
    indexes.promote("0a");
    live.refreshNow();

    assertThat(live.peek().rows()).isSameAs(first.rows());
    assertThat(live.peek().published()).isAfter(first.published());
    assertThat(live.swaps()).isEqualTo(2);
    assertThat(isLoaded(second)).isFalse();
  }

  private void hold(Snapshot snapshot, Duration term) {
    live.hold(snapshot.manifest().build(), snapshot.state(), term);
  }

  private Snapshot swapTo(String build) throws IOException {
    indexes.store(build, ROWS, 0, 1);
    indexes.promote(build);
    live.refreshNow();
    assertThat(live.peek().manifest().build()).isEqualTo(build);
    return live.peek();
  }

  private static boolean isLoaded(Snapshot snapshot) {
    boolean loaded = snapshot.rows().retain();
    if (loaded) {
      snapshot.rows().release();
    }
    return loaded;
  }
}
