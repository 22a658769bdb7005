package io.octex.format.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.format.FakeIndex;
import io.octex.format.StoredFile;
import io.octex.format.deletes.Deletes;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Abortable;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StorageTest {
  private static final String FILE = "a/b.arrow";

  @TempDir Path folder;

  /** As on S3, a file appears when its stream is closed, unless that was aborted. */
  public static final class Uploads extends RawLocalFileSystem {
    @Override
    public boolean hasPathCapability(org.apache.hadoop.fs.Path path, String capability) {
      return capability.equals(CommonPathCapabilities.ABORTABLE_STREAM);
    }

    @Override
    public FSDataOutputStream create(org.apache.hadoop.fs.Path path, boolean overwrite) {
      return new FSDataOutputStream(new Upload(pathToFile(path).toPath()), null);
    }
  }

  private static final class Upload extends ByteArrayOutputStream implements Abortable {
    private final Path file;
    private boolean ended;

    Upload(Path file) {
      this.file = file;
    }

    @Override
    public AbortableResult abort() {
      ended = true;
      return null;
    }

    @Override
    public void close() throws IOException {
      if (!ended) {
        ended = true;
        // Not by a channel, since S3A's upload need not run on the interrupted thread.
        try (OutputStream out = new FileOutputStream(file.toFile())) {
          writeTo(out);
        }
      }
    }
  }

  /** The operating system refuses every write, as it does on a full disk. */
  public static final class FailingDisk extends RawLocalFileSystem {
    @Override
    public FSDataOutputStream create(org.apache.hadoop.fs.Path path, boolean overwrite)
        throws IOException {
      FSDataOutputStream out = super.create(path, overwrite);
      out.close();
      return out;
    }
  }

  @AfterEach
  void clearInterrupt() {
    Thread.interrupted();
  }

  @Test
  void anInterruptedUploadLeavesTheFileOfTheFasterAttempt() throws IOException {
    Files.createDirectory(folder.resolve("a"));
    Storage storage = on(Uploads.class);
    StoredFile intact = storage.write(FILE, out -> out.write(new byte[2]));

    assertThatThrownBy(
            () ->
                storage.write(
                    FILE,
                    out -> {
                      WritableByteChannel channel = Channels.newChannel(out);
                      channel.write(ByteBuffer.allocate(1));
                      Thread.currentThread().interrupt();
                      channel.write(ByteBuffer.allocate(1));
                    }))
        .isInstanceOf(ClosedByInterruptException.class);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(storage.fault(intact)).isEmpty();
  }

  @Test
  void anInterruptedReadSaysSo() throws IOException {
    Storage storage = on(RawLocalFileSystem.class);
    StoredFile intact = storage.write(FILE, out -> out.write(new byte[2]));

    assertThatThrownBy(
            () ->
                storage.read(
                    intact,
                    in -> {
                      Thread.currentThread().interrupt();
                      return Channels.newChannel(in).read(ByteBuffer.allocate(1));
                    }))
        .isInstanceOf(ClosedByInterruptException.class);
  }

  @Test
  void aFailingDiskIsAnExceptionThatNamesTheFileAndLeavesNothing() {
    assertThatThrownBy(() -> on(FailingDisk.class).write(FILE, out -> out.write(1)))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(FILE);
    assertThat(folder.resolve("staging")).isEmptyDirectory();
  }

  @Test
  void deletesThatCannotBeReachedAreNotTakenForNone() throws IOException {
    Deletes deletes = new Deletes(new FakeIndex(folder).storage());
    assertThat(deletes.list()).isEmpty();

    // A loop of links fails for every user, whatever the permissions.
    Files.createSymbolicLink(folder.resolve("deletes"), folder.resolve("deletes"));
    assertThatThrownBy(deletes::list).hasMessageContainingAll("cannot list", "deletes");
  }

  @Test
  void aLocationWithASecretIsRefusedUnquoted() {
    assertThatThrownBy(() -> Locations.refuseCredentials("s3a://KEY:top/secret@bucket/index"))
        .hasMessageNotContaining("top/secret");
    assertThatCode(
            () ->
                Stream.of("hdfs://host:8020/a@b", "abfs://container@account/a", "file:///a:b@c")
                    .forEach(Locations::refuseCredentials))
        .doesNotThrowAnyException();
  }

  private Storage on(Class<? extends RawLocalFileSystem> fileSystem) throws IOException {
    return new FakeIndex(folder).storageOn(fileSystem);
  }
}
