package io.octex.runtime.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.VectorPlace;
import io.octex.lattice.model.Model;
import io.octex.runtime.column.SegmentColumns;
import io.octex.runtime.placement.Engines;
import io.octex.runtime.placement.LoadOptions;
import io.octex.runtime.search.SearchCounters;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class LoadedVersionTest {
  private static final LoadOptions CPU =
      new LoadOptions(false, 1, List.of(), Long.MAX_VALUE, List.of(VectorPlace.ENGINE), 0, 1, null);

  private final Engines engines = Engines.open(CPU);
  private final List<Integer> freed = new CopyOnWriteArrayList<>();
  private LoadedVersion stored;

  @BeforeEach
  void loadTwoShards() throws IOException {
    Storage storage = new Storage("src/test/resources/format-1/l2-bytes", new Configuration());
    stored = LoadedVersion.load(Version.live(storage), engines, new SearchCounters());
  }

  @AfterEach
  void close() {
    stored.close();
    engines.close();
  }

  @Test
  void aSegmentIsFreedWithTheLastVersionThatHasIt() throws IOException {
    Segment shared = watched(0);
    Segment own = watched(1);
    LoadedVersion first = versionOf(List.of(shared, own));
    LoadedVersion second = versionOf(List.of(shared));
    shared.release();
    own.release();

    first.close();
    first.close();
    assertThat(freed).containsExactly(1);

    second.close();
    assertThat(freed).containsExactly(1, 0);
    assertThatThrownBy(shared::retain).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aLoadLeavesItsVersionTheOnlyReference() {
    stored.close();

    assertThat(stored.segments())
        .hasSize(2)
        .allSatisfy(
            segment ->
                assertThatThrownBy(segment::retain).hasMessageContaining("no longer loaded"));
  }

  @Test
  @Timeout(60)
  void closingRefusesNewCallsAndWaitsForThoseUnderWay() throws Exception {
    Segment segment = watched(0);
    LoadedVersion version = versionOf(List.of(segment));
    segment.release();
    assertThat(version.retain()).isTrue();

    Thread closer = new Thread(version::close);
    closer.start();
    while (closer.isAlive() && closer.getState() != Thread.State.WAITING) {
      Thread.sleep(1);
    }
    assertThat(version.retain()).isFalse();
    assertThat(freed).isEmpty();

    version.release();
    closer.join();
    assertThat(freed).containsExactly(0);
  }

  private LoadedVersion versionOf(List<Segment> segments) throws IOException {
    Model model = stored.shards().model();
    return new LoadedVersion(
        stored.manifest(),
        model,
        segments,
        engines,
        engines.place(model, stored.manifest().shards()),
        new SearchCounters());
  }

  /** A new segment over a loaded shard, which notes when it is freed. */
  private Segment watched(int number) {
    Segment loaded = stored.segments().get(number);
    Object shard =
        Proxy.newProxyInstance(
            Shard.class.getClassLoader(),
            new Class<?>[] {Shard.class},
            (proxy, method, arguments) ->
                method.getName().equals("close")
                    ? freed.add(number)
                    : method.invoke(loaded.replica(0), arguments));
    return new Segment(loaded.ids(), SegmentColumns.NONE, List.of((Shard) shard));
  }
}
