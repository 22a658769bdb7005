package io.octex.runtime.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Engine;
import io.octex.lattice.engine.MergedHits;
import io.octex.lattice.engine.QueryVectors;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.VectorPlace;
import io.octex.runtime.ids.IdMask;
import io.octex.runtime.placement.Engines;
import io.octex.runtime.placement.LoadOptions;
import io.octex.runtime.placement.SearchCounters;
import io.octex.runtime.predicate.Term;
import io.octex.runtime.segment.Segments;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.FloatBuffer;
import java.nio.LongBuffer;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

class DispatcherTest {
  private static final LoadOptions CPU =
      new LoadOptions(false, 1, List.of(), Long.MAX_VALUE, List.of(VectorPlace.ENGINE), 0, 2, null);
  private static final int CPU_BATCH = 256;
  private static final int QUERIES = 400 * CPU_BATCH;

  /**
   * At k = 1, a query's entries in the flat arrays of its call and batch take 82 bytes. The least
   * object takes 16 more. The engine's own memory is left out, by a fake that finds row 0.
   */
  @Test
  void makesNoObjectForEachQueryOfAFlatBuffer() throws IOException {
    Storage storage = new Storage("src/test/resources/format-1/l2-bytes", new Configuration());
    try (Engines engines = Engines.open(CPU);
        Segments version = Segments.load(Version.live(storage), engines);
        Dispatcher dispatcher =
            new Dispatcher(
                withFakeEngine(version), CPU, VectorPlace.ENGINE, new SearchCounters())) {
      int dimension = version.format().dimension();
      QueryVectors queries = QueryVectors.of(FloatBuffer.allocate(QUERIES * dimension), dimension);
      Goal goal =
          new Goal(
              version.shards(),
              1,
              new IdMask(version.shards().ids()),
              null,
              version.manifest().calibration().points().get(0),
              Batch.OwnRow.FOUND,
              true);
      ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
      assertThat(
              dispatcher
                  .search(queries, Term.always(1), goal, HitBuffer.Room.HEAP, () -> false)
                  .hits()
                  .total())
          .isEqualTo(QUERIES);

      long before = threads.getCurrentThreadAllocatedBytes();
      dispatcher.search(queries, Term.always(1), goal, HitBuffer.Room.HEAP, () -> false);

      assertThat((threads.getCurrentThreadAllocatedBytes() - before) / QUERIES)
          .isBetween(82L, 82L + 15);
      assertThatThrownBy(
              () ->
                  dispatcher.search(queries, Term.always(1), goal, HitBuffer.Room.HEAP, () -> true))
          .isInstanceOf(CancellationException.class);
    }
  }

  private static SearchedShards withFakeEngine(Segments real) {
    LongBuffer answers = LongBuffer.allocate(CPU_BATCH);
    Supplier<MergedHits> search = () -> new MergedHits(answers, null, 1);
    Batch batch = fake(Batch.class, (proxy, method, arguments) -> search);
    Engine engine =
        fake(
            Engine.class,
            (proxy, method, arguments) -> method.getName().equals("hashCode") ? 0 : batch);
    Shard shard =
        fake(
            Shard.class,
            (proxy, method, arguments) -> method.getName().equals("landmarkCount") ? 0 : engine);
    return new SearchedShards(
        real.manifest(), real.build().model(), real.shards().ids(), List.of(List.of(shard)), 1);
  }

  private static <T> T fake(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
