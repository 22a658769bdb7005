package io.octex.format.storage;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.FutureDataInputStreamBuilder;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.impl.FutureDataInputStreamBuilderImpl;

/** Local files that pass for remote ones, with a hook before each call. */
public final class RemoteFileSystem extends FilterFileSystem {
  public enum Call {
    LIST,
    STATUS,
    OPEN,
    READ,
    CREATE,
    DELETE
  }

  public interface Hook {
    void before(Call call, String path) throws IOException;

    default void closed(String path) {}
  }

  public static final Hook NO_HOOK = (call, path) -> {};

  public static volatile Hook hook = NO_HOOK;

  public RemoteFileSystem() {
    super(new RawLocalFileSystem());
  }

  /** Makes a kind of call hang until the future is completed, whatever interrupts it. */
  static CompletableFuture<Void> freeze(Call frozen) {
    CompletableFuture<Void> thaw = new CompletableFuture<>();
    hook =
        (call, path) -> {
          if (call == frozen) {
            thaw.join();
            throw new IOException("the connection was reset");
          }
        };
    return thaw;
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    hook.before(Call.LIST, path.toString());
    return super.listStatus(path);
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    hook.before(Call.STATUS, path.toString());
    return super.getFileStatus(path);
  }

  @Override
  public FSDataOutputStream create(Path path, boolean overwrite) throws IOException {
    hook.before(Call.CREATE, path.toString());
    return fs.create(path, overwrite);
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    hook.before(Call.DELETE, path.toString());
    return super.delete(path, recursive);
  }

  /** The superclass would go straight to the local files. */
  @Override
  public FutureDataInputStreamBuilder openFile(Path path) {
    return new FutureDataInputStreamBuilderImpl(this, path) {
      @Override
      public CompletableFuture<FSDataInputStream> build() throws IOException {
        return CompletableFuture.completedFuture(open(path));
      }
    };
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {

    hook.before(Call.OPEN, path.toString());
    FSDataInputStream in = super.open(path, bufferSize);

    return new FSDataInputStream(
        new FSInputStream() {
          @Override
          public int read() throws IOException {
            return in.read();
          }

          @Override
          public synchronized int read(byte[] bytes, int offset, int length) throws IOException {
            hook.before(Call.READ, path.toString());
            return in.read(bytes, offset, length);
          }

          /** Waits for a read that is under way, as S3A's does. */
          @Override
          public synchronized void close() throws IOException {
            in.close();
            hook.closed(path.toString());
          }

          @Override
          public void seek(long position) throws IOException {
            in.seek(position);
          }

          @Override
          public long getPos() throws IOException {
            return in.getPos();
          }

          @Override
          public boolean seekToNewSource(long position) {
            return false;
          }
        });
  }
}
