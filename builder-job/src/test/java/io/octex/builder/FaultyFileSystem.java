package io.octex.builder;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * Local files under the scheme {@code faulty:}, with a hook before each step. Like HDFS, it does
 * not rename over a file.
 */
public final class FaultyFileSystem extends RawLocalFileSystem {
  /** RENAMED comes after a rename has taken effect, as when its answer is lost. */
  public enum Step {
    OPEN,
    CREATE,
    WRITE,
    CLOSE,
    RENAME,
    RENAMED
  }

  public interface Hook {
    Hook NONE = (step, path) -> {};

    void before(Step step, String path) throws IOException;
  }

  public static volatile Hook hook = Hook.NONE;

  public static String location(Object localPath) {
    return "faulty:" + localPath;
  }

  @Override
  public URI getUri() {
    return URI.create("faulty:///");
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    hook.before(Step.OPEN, path.toString());
    return super.open(path, bufferSize);
  }

  @Override
  public FSDataOutputStream create(
      Path path, boolean overwrite, int buffer, short replicas, long block, Progressable progress)
      throws IOException {
    hook.before(Step.CREATE, path.toString());
    OutputStream file = super.create(path, overwrite, buffer, replicas, block, progress);
    return new FSDataOutputStream(
        new FilterOutputStream(file) {
          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            file.write(bytes, offset, length / 2);
            hook.before(Step.WRITE, path.toString());
            file.write(bytes, offset + length / 2, length - length / 2);
          }

          @Override
          public void close() throws IOException {
            file.close();
            hook.before(Step.CLOSE, path.toString());
          }
        },
        null);
  }

  @Override
  public boolean rename(Path source, Path target) throws IOException {
    hook.before(Step.RENAME, target.toString());
    boolean renamed = !exists(target) && super.rename(source, target);
    hook.before(Step.RENAMED, target.toString());
    return renamed;
  }

  /** Without Hadoop's native library, each call would start a process. */
  @Override
  public void setPermission(Path path, FsPermission permission) {}
}
