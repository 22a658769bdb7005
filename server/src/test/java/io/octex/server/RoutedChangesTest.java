package io.octex.server;

import static io.octex.server.Client.get;
import static io.octex.server.Client.search;
import static io.octex.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.format.deletes.Deletes;
import io.octex.format.history.VersionSwitch;
import io.octex.server.http.ServerLimits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Searches go on through a router while its backends die, swap and refresh, each on its own. */
@Timeout(300)
class RoutedChangesTest {
  /** It returns every row, so an answer that mixes states or lacks a shard equals no other. */
  private static final String EVERY_ROW =
      search("{'vector': " + Arrays.toString(Grid.ROWS[0]) + ", 'recall': 1, 'k': 300}");

  private static final int CLIENTS = 3;

  @TempDir Path folder;

  /** The answers of one server with all shards, in each state that the index has been in. */
  private final Set<String> valid = new HashSet<>();

  private final Map<String, Integer> answers = new ConcurrentHashMap<>();
  private final AtomicInteger answered = new AtomicInteger();
  private final List<CompletableFuture<Void>> clients = new ArrayList<>();
  private final Semaphore asking = new Semaphore(CLIENTS, true);
  private volatile boolean stopping;
  private Grid grid;
  private TestServer whole;
  private TestRouter router;
  private String first;

  @BeforeEach
  void startTwoGroupsOfTwoReplicasUnderLoad() throws Exception {
    grid = new Grid(folder);
    first = grid.publish(100, 2);
    whole = TestServer.of(folder);
    noteState();
    router = new TestRouter().serve(folder, "0/2", "0/2", "1/2", "1/2").ready();
    for (int i = 0; i < CLIENTS; i++) {
      clients.add(CompletableFuture.runAsync(this::askInTurn, task -> new Thread(task).start()));
    }
    searchOn();
  }

  @AfterEach
  void noQueryWasLostAndEveryAnswerWasOfOneState() throws IOException {
    stopping = true;
    try {
      clients.forEach(CompletableFuture::join);
      assertThat(answers.keySet()).isSubsetOf(valid);
    } finally {
      router.close();
      whole.close();
    }
  }

  @Test
  void aBackendDiesAndTheOthersSwapOneByOne() throws Exception {
    for (String url : router.urls) {
      await(() -> router.metric("octex_backend_requests_total", url + '"', "\"ok\"") > 0);
    }
    TestServer victim = router.backends.get(0);
    // A search that is under way would slip past the hold, and be taken for one that waits.
    asking.acquire(CLIENTS);
    victim.holdSearches();
    asking.release(CLIENTS);
    await(() -> !victim.metrics().contains("octex_queue_length 0"));
    victim.server.close();
    await(() -> router.metric("octex_backend_up") == 3);
    await(() -> router.metric("octex_route_retries_total") > 0);

    grid.publish(120, 3);
    noteState();
    refresh(1);
    assertThat(router.version().get("build").asText()).isEqualTo(first);
    refresh(2);
    refresh(3);
    assertAnswersAsOneServer();
  }

  @Test
  void theOldBuildFollowsChangesUntilTheLastGroupHasTheNewOne() throws Exception {
    try (TestServer old = new TestServer(ServerLimits.DEFAULT, null)) {
      old.load(folder, TestRouter.options("0/1").withBuild(first));
      grid.publish(120, 3);
      noteState();
      refresh(0, 1);
      Deletes.Delete delete = grid.delete(5);
      assertFollows(old);
      grid.upsert(new int[] {200, 201, 6}, new int[] {1, 2, 3});
      assertFollows(old);
      new Deletes(grid.storage()).undo(delete);
      assertFollows(old);
    }
    refresh(2, 3);
    assertAnswersAsOneServer();
  }

  @Test
  void aBuildThatOneGroupNeverLoadedIsReplacedOrRolledBack() throws Exception {
    grid.publish(120, 2);
    refresh(0, 1);
    VersionSwitch.rollBack(grid.storage());
    refresh(0, 1);
    assertAnswersAsOneServer();

    grid.publish(130, 2);
    refresh(0, 1);
    grid.publish(140, 1);
    noteState();
    refresh(1);
    assertThat(router.version().get("build").asText()).isEqualTo(first);
    refresh(0, 2, 3);
    assertAnswersAsOneServer();
  }

  @Test
  void backendsThatLookAtDifferentMomentsOfAStreamOfUpserts() throws Exception {
    for (int step = 0; step < 18; step++) {
      grid.upsert(new int[] {200 + step}, new int[] {step});
      noteState();
      router.backends.get(step % 4).index.refresh();
    }
    assertAnswersAsOneServer();
  }

  /** After a change, only one backend looks by itself. */
  private void assertFollows(TestServer old) throws Exception {
    noteState();
    old.index.refresh();
    String expected = old.ask(EVERY_ROW).body();
    valid.add(expected);
    router.backends.get(2).index.states().refreshChanges().join();
    router.awaitStateOf(old);
    assertThat(router.ask(EVERY_ROW).body()).isEqualTo(expected);
  }

  private void assertAnswersAsOneServer() throws Exception {
    router.awaitStateOf(whole);
    searchOn();
    assertThat(router.ask(EVERY_ROW).body()).isEqualTo(whole.ask(EVERY_ROW).body());
  }

  private void noteState() throws IOException {
    assertThat(whole.index.refresh().failure()).isNull();
    valid.add(whole.ask(EVERY_ROW).body());
  }

  /** Swaps some backends one after another, with searches in between. */
  private void refresh(int... backends) throws Exception {
    for (int backend : backends) {
      String build = router.backends.get(backend).index.refresh().version().build();
      await(() -> router.version().at("/backends/" + backend + "/build").asText().equals(build));
      searchOn();
      assertThat(router.ask(get("/ready")).status()).isEqualTo(200);
    }
  }

  private void searchOn() throws Exception {
    int before = answered.get();
    await(
        () -> answered.get() > before + 10 || clients.stream().anyMatch(CompletableFuture::isDone));
  }

  private void askInTurn() {
    try (Client client = new Client(router.port())) {
      while (!stopping) {
        asking.acquireUninterruptibly();
        try {
          answers.merge(client.send(EVERY_ROW).read().body(), 1, Integer::sum);
        } finally {
          asking.release();
        }
        answered.incrementAndGet();
        LockSupport.parkNanos(2_000_000);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
