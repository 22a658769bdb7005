package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.format.Manifest;
import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Swapping and closing, on either engine. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LifecycleContract {
  private static final List<String> BUILDS = List.of("0a", "0b");
  private static final float[][] QUERIES = Vectors.embeddings(16, 64, 3);

  private final Map<String, Manifest> manifests = new HashMap<>();
  private Indexes indexes;

  abstract OpenOptions options();

  /** Bytes by kind, of the memory in which the engine keeps shards. */
  abstract Map<String, Long> engineMemory();

  /** By how many bytes that may differ when nothing has leaked. */
  abstract long memoryNoise();

  /** Enough openings for a small leak to stand out from the noise. */
  abstract int cycles();

  @BeforeAll
  void store(@TempDir Path folder) throws IOException {
    indexes = new Indexes(folder);
    manifests.put("0a", indexes.store("0a", Vectors.embeddings(1500, 64, 1), 0, 1));
    manifests.put("0b", indexes.store("0b", Vectors.embeddings(1200, 64, 2), 10_000, 2));
  }

  @BeforeEach
  void startFromTheFirstBuild() throws IOException {
    indexes.promote("0a");
  }

  @Test
  void sixteenThreadsSearchThroughAHundredSwaps() throws Exception {
    Map<String, List<String>> expected = new HashMap<>();
    for (String build : BUILDS) {
      try (OctexIndex pinned = open(options().withBuild(build))) {
        expected.put(build, Indexes.hits(pinned.search(QUERIES, 5)));
      }
    }
    ExecutorService threads = Executors.newFixedThreadPool(QUERIES.length);
    AtomicBoolean swapping = new AtomicBoolean(true);
    Set<String> seen = ConcurrentHashMap.newKeySet();
    try (OctexIndex index = open(options())) {
      List<Future<?>> searchers = new ArrayList<>();
      for (int thread = 0; thread < QUERIES.length; thread++) {
        int query = thread;
        searchers.add(
            threads.submit(
                () -> {
                  while (swapping.get()) {
                    Answer answer = index.search(QUERIES[query], 5);
                    assertThat(Indexes.hits(answer))
                        .isEqualTo(expected.get(answer.build()).subList(5 * query, 5 * query + 5));
                    seen.add(answer.build());
                    pace();
                  }
                }));
      }
      for (int swap = 1; swap <= 100; swap++) {
        indexes.promote(BUILDS.get(swap % 2));
        assertThat(index.refresh().version().build()).isEqualTo(BUILDS.get(swap % 2));
      }
      swapping.set(false);
      for (Future<?> searcher : searchers) {
        searcher.get();
      }
      assertThat(index.status().swaps()).isEqualTo(100);
      assertThat(seen).hasSameElementsAs(BUILDS);
    } finally {
      swapping.set(false);
      threads.shutdown();
    }
  }

  @Test
  void manyCyclesLeaveNothingBehind() throws Exception {
    OpenOptions options = options().withRefresh(Duration.ofMinutes(1));
    cycle(options);
    Map<String, Long> memory = engineMemory();
    List<String> files = openFiles();
    Set<Thread> threads = Thread.getAllStackTraces().keySet();

    for (int cycle = 0; cycle < cycles(); cycle++) {
      cycle(options);
    }

    assertNoLeakSince(memory);
    assertThat(openFiles()).hasSizeLessThanOrEqualTo(files.size());
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!threads.contains(thread) && !(thread instanceof ForkJoinWorkerThread)) {
        thread.join(10_000);
        assertThat(thread.isAlive()).as(thread.getName()).isFalse();
      }
    }
  }

  @Test
  void aSwapFreesTheOldVersion() throws IOException {
    // CUDA keeps the memory of closed streams for later ones, and a swap needs the most at once.
    swapAndClose(2);
    Map<String, Long> memory = engineMemory();

    OctexIndex index = swapAndClose(60);

    assertNoLeakSince(memory);
    // Used last, so that whatever the index still holds was counted.
    assertThat(index.status().swaps()).isEqualTo(60);
  }

  @Test
  @Timeout(60)
  void noticesANewVersionByItselfUnlessItIsPinned() throws Exception {
    try (OctexIndex following = open(options().withRefresh(Duration.ofMillis(10)));
        OctexIndex pinned = open(options().withBuild("0a"))) {
      Answer before = following.search(QUERIES, 1);
      indexes.promote("0b");
      while (following.status().swaps() == 0) {
        Thread.sleep(10);
      }

      assertThat(following.search(QUERIES, 1).label()).isEqualTo("model-0b");
      assertThat(pinned.refresh().version().build()).isEqualTo("0a");
      assertThatThrownBy(() -> Answer.merge(List.of(before, following.search(QUERIES, 1))))
          .hasMessageContaining("builds 0a and 0b");
    }
  }

  @Test
  void keepsTheOldVersionUntilACorruptOneIsMended() throws IOException {
    Path file = indexes.folder().resolve(manifests.get("0b").shards().get(1).neighbors().path());
    byte[] sound = Files.readAllBytes(file);
    byte[] damaged = sound.clone();
    damaged[sound.length / 2] ^= 0x40;
    try (OctexIndex index = open(options())) {
      indexes.promote("0b");
      Files.write(file, damaged);
      Status failed = index.refresh();
      assertThat(failed.failure()).contains("neighbors.arrow is corrupt");
      assertThat(failed.failedSwaps()).isOne();
      assertThat(index.search(QUERIES, 1).build()).isEqualTo("0a");

      Files.write(file, sound);
      assertThat(index.refresh().failure()).isNull();
      assertThat(index.search(QUERIES, 1).build()).isEqualTo("0b");
    } finally {
      Files.write(file, sound);
    }
  }

  @Test
  void refusesASearchAfterClose() throws IOException {
    OctexIndex index = open(options());
    index.close();
    index.close();
    assertThatThrownBy(() -> index.search(QUERIES, 1))
        .isInstanceOf(IllegalStateException.class)
        .hasMessage("the index is closed");
  }

  /** Leaves the swapping thread some of the cores. */
  private static void pace() {
    LockSupport.parkNanos(1_000_000);
  }

  private void assertNoLeakSince(Map<String, Long> before) {
    engineMemory()
        .forEach(
            (kind, bytes) ->
                assertThat(bytes - before.get(kind)).as(kind).isLessThanOrEqualTo(memoryNoise()));
  }

  private OctexIndex swapAndClose(int swaps) throws IOException {
    try (OctexIndex index = open(options())) {
      for (int swap = 1; swap <= swaps; swap++) {
        indexes.promote(BUILDS.get(swap % 2));
        assertThat(index.refresh().swaps()).isEqualTo(swap);
        index.search(QUERIES, SearchOptions.k(3).withFilter(Filter.allow(1, 10_001)));
      }
      return index;
    }
  }

  private void cycle(OpenOptions options) throws IOException {
    try (OctexIndex index = open(options)) {
      assertThat(index.search(QUERIES[0], 3).hits().count(0)).isEqualTo(3);
    }
  }

  private OctexIndex open(OpenOptions options) throws IOException {
    return OctexIndex.open(indexes.location(), options);
  }

  /**
   * Leaves out what the JVM opens when it pleases: jars, and the kernel's figures for its memory.
   */
  private static List<String> openFiles() throws IOException {
    List<String> files = new ArrayList<>();
    Path folder = Path.of("/proc/self/fd");
    if (!Files.isDirectory(folder)) {
      return files; // Only Linux names a process's open files.
    }
    try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(folder)) {
      for (Path descriptor : descriptors) {
        try {
          files.add(Files.readSymbolicLink(descriptor).toString());
        } catch (NoSuchFileException e) {
          // It was closed after it was listed.
        }
      }
    }
    return files.stream().filter(file -> !file.matches("/(proc|sys)/.*|.*\\.jar")).toList();
  }
}
