package io.octex.cli;

import java.io.IOException;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/** Local files, of whose reads, writes and removals a chosen one fails. For one test at a time. */
public final class FailingFileSystem extends RawLocalFileSystem {
  private static int untilFault = -1;
  private static int untilFailedRead = -1;
  private static boolean dying;
  private static boolean dead;
  private static boolean holdingEntry;
  private static java.nio.file.Path heldEntry;

  static Configuration hadoop() {
    Configuration hadoop = new Configuration();
    hadoop.setClass("fs.file.impl", FailingFileSystem.class, FileSystem.class);
    hadoop.setBoolean("fs.file.impl.disable.cache", true);
    return hadoop;
  }

  /**
   * Lets some steps pass, and fails the next. A rename has two, of which the second comes after it
   * has taken effect.
   *
   * @param dies whether all later steps fail too, as when the process is killed
   */
  static synchronized void failAfter(int steps, boolean dies) {
    untilFault = steps;
    dying = dies;
  }

  /** Lets so many files be opened, and fails all that follow; none for a negative number. */
  static synchronized void failRead(int opened) {
    untilFailedRead = opened;
  }

  /** Returns whether the fault was reached. */
  static synchronized boolean recover() {
    boolean reached = untilFault < 0;
    untilFault = -1;
    dead = false;
    return reached;
  }

  /** Makes the write of the next entry time out, and keeps its file aside. */
  static synchronized void holdNextEntry() {
    holdingEntry = true;
  }

  static synchronized void landHeldEntry() throws IOException {
    Files.move(heldEntry.resolveSibling("held"), heldEntry);
  }

  @Override
  public FSDataOutputStream create(
      Path path, boolean overwrite, int buffer, short replicas, long block, Progressable progress)
      throws IOException {
    step();
    mkdirs(path.getParent());
    // This stream cannot be synced, which spares the test thousands of waits for the disk.
    return new FSDataOutputStream(Files.newOutputStream(pathToFile(path).toPath()), null);
  }

  @Override
  public FSDataInputStream open(Path path, int buffer) throws IOException {
    read();
    return super.open(path, buffer);
  }

  @Override
  public boolean rename(Path source, Path target) throws IOException {
    step();
    hold(pathToFile(source).toPath(), pathToFile(target).toPath());
    boolean renamed = super.rename(source, target);
    step();
    return renamed;
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    step();
    return super.delete(path, recursive);
  }

  /** Without Hadoop's native library, each call would start a process. */
  @Override
  public void setPermission(Path path, FsPermission permission) {}

  private static synchronized void read() throws IOException {
    if (untilFailedRead == 0) {
      throw new IOException("an injected fault");
    }
    untilFailedRead -= untilFailedRead > 0 ? 1 : 0;
  }

  private static synchronized void step() throws IOException {
    if (dead || untilFault-- == 0) {
      dead = dying;
      throw new IOException("an injected fault");
    }
  }

  private static synchronized void hold(java.nio.file.Path source, java.nio.file.Path target)
      throws IOException {
    if (holdingEntry
        && target.getParent().endsWith("changes")
        && target.toString().endsWith(".json")) {
      holdingEntry = false;
      heldEntry = target;
      Files.move(source, target.resolveSibling("held"));
      throw new IOException("an injected fault");
    }
  }
}
