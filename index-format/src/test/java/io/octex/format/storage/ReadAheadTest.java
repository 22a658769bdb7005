package io.octex.format.storage;

import static io.octex.format.storage.ReadAhead.RANGE_BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.format.FakeIndex;
import io.octex.format.IndexException;
import io.octex.format.StoredFile;
import io.octex.format.storage.RemoteFileSystem.Call;
import io.octex.lattice.data.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads over parallel streams. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReadAheadTest {
  private static final int STREAMS = 3;

  @TempDir Path folder;

  /** Counts streams, and lets none read until as many as allowed have been open at once. */
  private final class Streams implements RemoteFileSystem.Hook {
    private final CompletableFuture<Void> allOpen = new CompletableFuture<>();
    private final AtomicInteger open = new AtomicInteger();
    private final AtomicInteger most = new AtomicInteger();
    private final AtomicInteger total = new AtomicInteger();

    @Override
    public void before(Call call, String path) {
      // A load that failed earlier may have fetches that are still running.
      if (!path.contains(folder.resolve("counted").toString())) {
        return;
      }
      if (call == Call.OPEN) {
        total.incrementAndGet();
        if (most.accumulateAndGet(open.incrementAndGet(), Math::max) == STREAMS) {
          allOpen.complete(null);
        }
      } else if (call == Call.READ) {
        allOpen.join();
      }
    }

    @Override
    public void closed(String path) {
      if (path.contains(folder.resolve("counted").toString())) {
        open.decrementAndGet();
      }
    }
  }

  @AfterEach
  void removeHook() {
    RemoteFileSystem.hook = RemoteFileSystem.NO_HOOK;
  }

  @Test
  void oneLargeFileIsFetchedInParallel() throws IOException {
    assertLoadsInParallel(4 * RANGE_BYTES + 5);
  }

  @Test
  void manyFilesAreFetchedInParallel() throws IOException {
    assertLoadsInParallel(1, 70_000, RANGE_BYTES, 300, RANGE_BYTES + 1, 2, 9);
  }

  @Test
  void aSlowReaderIsNotFetchedForWithoutBound() throws IOException {
    Storage storage = storage("0");
    StoredFile file = storage.write("counted/b.arrow", contents(10));
    Streams streams = new Streams();
    RemoteFileSystem.hook = streams;
    AtomicInteger handled = new AtomicInteger();
    Storage.Read read =
        new Storage.Read(
            file,
            in -> {
              in.readAllBytes();
              assertThat(streams.total)
                  .hasValueLessThanOrEqualTo(handled.incrementAndGet() + STREAMS);
            });
    storage.readAll(Collections.nCopies(200, read));
    assertThat(handled).hasValue(200);
  }

  @Test
  void damageIsNamedInAnyRangeEvenIfTheHandlerStopsBeforeIt() throws IOException {
    Storage storage = storage("60s");
    StoredFile intact = storage.write("a/a.arrow", contents(10));
    StoredFile file = storage.write("a/b.arrow", contents(2 * RANGE_BYTES + 5));
    List<Storage.Read> reads =
        List.of(
            new Storage.Read(intact, InputStream::read), new Storage.Read(file, InputStream::read));
    storage.readAll(reads);

    try (RandomAccessFile bytes =
        new RandomAccessFile(folder.resolve(file.path()).toFile(), "rw")) {
      bytes.seek(RANGE_BYTES + 1);
      bytes.writeLong(0);
      assertThatThrownBy(() -> storage.readAll(reads))
          .isInstanceOf(IndexException.Corrupt.class)
          .hasMessageContainingAll("b.arrow", "its checksum is");
      for (long length : new long[] {file.bytes() + 1, RANGE_BYTES}) {
        bytes.setLength(length);
        assertThatThrownBy(() -> storage.readAll(reads))
            .isInstanceOf(IndexException.Corrupt.class)
            .hasMessageContainingAll("b.arrow", "it has " + length + " bytes");
      }
    }
    Files.delete(folder.resolve(file.path()));
    assertThatThrownBy(() -> storage.readAll(reads))
        .isInstanceOf(IndexException.Missing.class)
        .hasMessageContaining("b.arrow");
  }

  @Test
  void aFailedRangeIsNotCalledDamageAndLeavesLaterLoadsTheirStreams() throws IOException {
    Storage storage = storage("60s");
    Storage.Read read =
        new Storage.Read(storage.write("a/b.arrow", contents(10)), InputStream::readAllBytes);
    RemoteFileSystem.freeze(Call.READ).complete(null);
    // Enough failures to use up the process's memory budget, if they kept their share of it.
    for (long left = Runtime.getRuntime().maxMemory() / 16 / RANGE_BYTES; left > 0; left--) {
      assertThatThrownBy(() -> storage.readAll(List.of(read, read, read)))
          .hasMessage("the connection was reset");
    }
    removeHook();
    assertLoadsInParallel(1, 2, 3);
  }

  @ParameterizedTest
  @EnumSource(names = {"STATUS", "OPEN", "READ"})
  void aCallThatHangsEndsInAFailureThatNamesTheFile(Call frozen) throws IOException {
    StoredFile file = storage("0").write("a/b.arrow", contents(RANGE_BYTES + 1));
    CompletableFuture<Void> thaw = RemoteFileSystem.freeze(frozen);
    try {
      assertThatThrownBy(
              () -> storage("1s").readAll(List.of(new Storage.Read(file, InputStream::read))))
          .hasMessageContainingAll("b.arrow", "did not answer within 1 seconds");
    } finally {
      thaw.complete(null);
    }
  }

  @Test
  void anInterruptEndsTheWait() throws IOException {
    Storage storage = storage("0");
    StoredFile file = storage.write("a/b.arrow", contents(10));
    CompletableFuture<Void> thaw = RemoteFileSystem.freeze(Call.READ);
    try {
      Thread.currentThread().interrupt();
      assertThatThrownBy(() -> storage.readAll(List.of(new Storage.Read(file, InputStream::read))))
          .isInstanceOf(InterruptedIOException.class);
      assertThat(Thread.interrupted()).isTrue();
    } finally {
      thaw.complete(null);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "257", "many"})
  void aBadNumberOfStreamsIsRefused(String streams) {
    Configuration hadoop = new Configuration();
    hadoop.set(Storage.STREAMS_SETTING, streams);
    assertThatThrownBy(() -> new Storage(folder.toString(), hadoop))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith(Storage.STREAMS_SETTING);
  }

  private void assertLoadsInParallel(int... sizes) throws IOException {
    // Under a timeout a stream is closed in the background, which would blur the count.
    Storage storage = storage("0");
    Thread caller = Thread.currentThread();
    List<Integer> handled = new ArrayList<>();
    List<Storage.Read> reads = new ArrayList<>();
    for (int size : sizes) {
      byte[] contents = contents(size);
      reads.add(
          new Storage.Read(
              storage.write("counted/" + size + ".arrow", contents),
              in -> {
                assertThat(Thread.currentThread()).isSameAs(caller);
                assertThat(Arrays.mismatch(in.readAllBytes(), contents)).isEqualTo(-1);
                handled.add(size);
              }));
    }
    Streams streams = new Streams();
    RemoteFileSystem.hook = streams;

    storage.readAll(reads);

    assertThat(handled).isEqualTo(Arrays.stream(sizes).boxed().toList());
    assertThat(streams.most).hasValue(STREAMS);
    assertThat(streams.open).hasValue(0);
  }

  private Storage storage(String timeout) throws IOException {
    Configuration hadoop = FakeIndex.using(RemoteFileSystem.class);
    hadoop.set(Storage.TIMEOUT_SETTING, timeout);
    hadoop.setInt(Storage.STREAMS_SETTING, STREAMS);
    return new Storage(folder.toString(), hadoop);
  }

  private static byte[] contents(int size) {
    byte[] bytes = new byte[size];
    new SplittableRandom(size).nextBytes(bytes);
    return bytes;
  }
}
