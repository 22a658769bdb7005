package io.octex.server.state;

import static io.octex.server.Client.get;
import static io.octex.server.Client.near;
import static io.octex.server.Client.search;
import static io.octex.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.gpu.cuda.GpuException;
import io.octex.runtime.SearchOptions;
import io.octex.server.Client;
import io.octex.server.Indexes;
import io.octex.server.TestServer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The probes of a server whose engine fails. */
@Timeout(300)
class HealthTest {
  private final AtomicInteger calls = new AtomicInteger();

  @Test
  void anEngineThatKeepsFailingTurnsBothProbesUntilItRecoversWithoutTraffic() throws Exception {
    AtomicBoolean broken = new AtomicBoolean(true);
    try (TestServer server = failingWhen(options -> broken.get())) {
      server.ask(search(near(0, "'k': 2"))).refused(500, "CUDA_ERROR_ILLEGAL_ADDRESS");
      await(() -> server.ask(get("/live")).status() != 200);
      server.ask(get("/live")).refused(503, "restart");
      server.ask(get("/ready")).refused(503, "the engine keeps failing");
      assertThat(server.log).filteredOn(line -> line.startsWith("not ready")).hasSize(1);

      broken.set(false);
      await(() -> server.ask(get("/ready")).status() == 200);
      assertThat(server.ask(get("/live")).status()).isEqualTo(200);
      assertThat(server.log).contains("the engine searches again");
    }
  }

  @Test
  void requestsThatFailByThemselvesLeaveTheServerReady() throws Exception {
    try (TestServer server = failingWhen(options -> options.k() == 2)) {
      for (int i = 1; i <= Health.TRIALS_UNTIL_DEAD; i++) {
        server.ask(search("{'vector': [1]}")).refused(400, "dimension");
        server.ask(search(near(0, "'k': 2"))).refused(500, "CUDA_ERROR_ILLEGAL_ADDRESS");
        int withTrials = 3 * i;
        await(() -> calls.get() == withTrials);
        assertThat(server.ask(get("/ready")).status()).isEqualTo(200);
      }
      assertThat(server.log).noneMatch(line -> line.startsWith("not ready"));
    }
  }

  @Test
  void onlyFailuresInARowCountAndReadinessGoesFirst() {
    Health health = new Health(() -> 0, line -> {});
    Runnable failing =
        () -> {
          throw new GpuException("out of memory");
        };
    for (int round = 0; round < 2; round++) {
      health.suspect();
      for (int i = 1; i < Health.TRIALS_UNTIL_UNREADY; i++) {
        health.check(failing);
      }
      assertThat(health.isReady()).isTrue();
      health.check(calls::incrementAndGet);
      health.check(calls::incrementAndGet);
    }
    assertThat(calls).as("trials end with the first that passes").hasValue(2);

    health.suspect();
    for (int i = 0; i < Health.TRIALS_UNTIL_UNREADY; i++) {
      health.check(failing);
    }
    assertThat(health.isReady()).isFalse();
    assertThat(health.isLive()).isTrue();
  }

  @Test
  void anEngineThatHangsTurnsReadinessAndThenLiveness() throws Exception {
    CompletableFuture<Void> released = new CompletableFuture<>();
    try (TestServer server = failingWhen(options -> released.thenApply(none -> false).join())) {
      Client waiting = server.connect().send(search(near(0, "'k': 2")));
      try {
        await(() -> probeAfter(Duration.ofSeconds(1), server, "/ready") != 200);
        assertThat(server.ask(get("/live")).status()).isEqualTo(200);
        assertThat(probeAfter(Health.STALL_UNTIL_DEAD, server, "/live")).isEqualTo(503);
        await(() -> server.log.contains("not ready, because the engine hangs"));
      } finally {
        released.complete(null);
      }
      assertThat(waiting.read().status()).isEqualTo(200);
      await(() -> server.ask(get("/ready")).status() == 200);
      assertThat(server.ask(get("/live")).status()).isEqualTo(200);
    }
  }

  @Test
  void aTrialMayWaitForAsLongAsBatchesBegin() {
    AtomicLong clock = new AtomicLong();
    Health health = new Health(clock::get, line -> {});
    List<Boolean> ready = new ArrayList<>();
    health.suspect();
    health.check(
        () -> {
          for (int batch = 1; batch <= 100; batch++) {
            clock.addAndGet(Health.STALL_UNTIL_UNREADY.toNanos());
            ready.add(health.isReady());
            health.observe(batch, true);
          }
        });
    assertThat(ready).hasSize(100).containsOnly(true);
  }

  private static int probeAfter(Duration time, TestServer server, String path) throws IOException {
    server.clock.addAndGet(time.toNanos());
    return server.ask(get(path)).status();
  }

  private TestServer failingWhen(Predicate<SearchOptions> fails) throws IOException {
    TestServer server = TestServer.of(Indexes.SIGNED);
    server.server.serve(
        new ServedIndex(
            server.index::status,
            (queries, options) -> {
              calls.incrementAndGet();
              if (fails.test(options)) {
                throw new GpuException("CUDA_ERROR_ILLEGAL_ADDRESS");
              }
              return server.index.search(queries, options);
            },
            server.index::searchByIds,
            server.index.states()));
    return server;
  }
}
