package io.octex.format.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.format.FakeIndex;
import io.octex.format.IndexException;
import io.octex.format.Manifest;
import io.octex.format.StoredFile;
import io.octex.format.deletes.Deletes;
import io.octex.format.history.Lease;
import io.octex.format.history.Version;
import io.octex.format.storage.RemoteFileSystem.Call;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Storage that freezes or refuses. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RemoteStorageTest {
  private FakeIndex index;

  @BeforeEach
  void makeIndex(@TempDir Path folder) throws IOException {
    index = new FakeIndex(folder);
    index.publish("a");
  }

  @AfterEach
  void removeHook() {
    RemoteFileSystem.hook = RemoteFileSystem.NO_HOOK;
  }

  @ParameterizedTest
  @EnumSource
  void aCallThatHangsEndsInAFailureThatNamesTheFile(Call frozen) throws IOException {
    Configuration hadoop = FakeIndex.using(RemoteFileSystem.class);
    hadoop.set(Storage.TIMEOUT_SETTING, "1s");
    Storage storage = new Storage(index.folder().toString(), hadoop);
    CompletableFuture<Void> thaw = RemoteFileSystem.freeze(frozen);
    try {
      assertThatThrownBy(
              () -> {
                Deletes deletes = new Deletes(storage);
                Manifest live = Version.live(storage).manifest();
                deletes.undo(deletes.add(Ids.of(IdType.INT64, new long[] {1}), live));
              })
          .isInstanceOf(IOException.class)
          .hasMessageContainingAll(index.folder().toString(), "did not answer within 1 seconds");
    } finally {
      thaw.complete(null);
    }
  }

  @Test
  void aLargeFileIsReadWholeAndAFailedReadIsNotCalledDamage() throws IOException {
    Storage storage = index.storageOn(RemoteFileSystem.class);
    byte[] bytes = new byte[1_000_003];
    new Random(1).nextBytes(bytes);
    StoredFile file = storage.write("a/b.arrow", bytes);
    assertThat(storage.<byte[]>read(file, InputStream::readAllBytes)).isEqualTo(bytes);

    RemoteFileSystem.freeze(Call.READ).complete(null);
    assertThatThrownBy(() -> storage.read(file, InputStream::readAllBytes))
        .hasMessage("the connection was reset");
  }

  @Test
  void onlyARefusalMakesAnIndexUnwritable() throws IOException {
    Storage storage = index.storageOn(RemoteFileSystem.class);
    RemoteFileSystem.freeze(Call.CREATE).complete(null);
    assertThatThrownBy(() -> Lease.take(storage))
        .isNotInstanceOf(IndexException.class)
        .hasMessageContaining("reset");

    RemoteFileSystem.hook =
        (call, path) -> {
          if (call == Call.CREATE) {
            throw new AccessDeniedException(path);
          }
        };
    Manifest live = Version.live(storage).manifest();
    assertThatThrownBy(() -> Lease.take(storage)).isInstanceOf(IndexException.Unwritable.class);
    assertThatThrownBy(() -> new Deletes(storage).add(new Ids(IdType.INT64), live))
        .isInstanceOf(IndexException.Unwritable.class);
  }

  @Test
  void theSchemeOfAmazonsToolsIsToldFromHadoops() {
    assertThatThrownBy(() -> new Storage("s3://bucket/index", new Configuration()))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageEndingWith("write s3a:// in place of s3://");
  }
}
