package io.octex.gpu.cuda;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import jcuda.JCudaVersion;
import jcuda.LibUtils;

/**
 * Puts JCuda's native library where JCuda will load it, until it is closed.
 *
 * <p>JCuda loads whatever has the library's name in {@code java.io.tmpdir}, and cannot be told of
 * another place. It would take a file that another process is still writing, or that another user
 * planted. So the library is unpacked into a private folder, and the shared name becomes a link to
 * it. Only one process can make that link, and in a sticky folder such as /tmp no other user can
 * replace it.
 */
final class JcudaLibrary implements AutoCloseable {
  /** A load takes a fraction of this, so an older file of that name is a leftover. */
  private static final Duration LEFTOVER_AGE = Duration.ofSeconds(20);

  private static final Duration POLL = Duration.ofMillis(10);

  private final Path shared;
  private final Path folder;
  private final Path library;

  private JcudaLibrary(Path shared, Path folder) {
    this.shared = shared;
    this.folder = folder;
    library = folder.resolve(fileName());
  }

  static String fileName() {
    return LibUtils.createLibraryFileName(
        LibUtils.createPlatformLibraryName("JCudaDriver-" + JCudaVersion.get()));
  }

  /** Waits while another process is loading the library from the same temporary folder. */
  static JcudaLibrary unpack(Path temporary) throws IOException {
    Path absolute = temporary.toAbsolutePath();
    JcudaLibrary unpacked =
        new JcudaLibrary(
            absolute.resolve(fileName()), Files.createTempDirectory(absolute, "octex-jcuda"));
    try (InputStream resource = LibUtils.class.getResourceAsStream("/lib/" + fileName())) {
      if (resource == null) {
        throw new GpuException(
            "JCuda's " + fileName() + " is not on the class path; choose the cpu engine");
      }
      Files.copy(resource, unpacked.library);
      while (!unpacked.link()) {
        LockSupport.parkNanos(POLL.toNanos());
      }
      return unpacked;
    } catch (IOException | RuntimeException e) {
      unpacked.close();
      throw e;
    }
  }

  /** Frees the shared name for others. A library that is loaded needs no file. */
  @Override
  public void close() throws IOException {
    if (holdsSharedName()) {
      Files.deleteIfExists(shared);
    }
    Files.deleteIfExists(library);
    Files.delete(folder);
  }

  private boolean link() throws IOException {
    try {
      Files.createSymbolicLink(shared, library);
      return true;
    } catch (FileAlreadyExistsException e) {
      return isLeftover() && replaceLeftover();
    }
  }

  private boolean isLeftover() throws IOException {
    try {
      Instant made = Files.getLastModifiedTime(shared, LinkOption.NOFOLLOW_LINKS).toInstant();
      return Duration.between(made, Instant.now()).abs().compareTo(LEFTOVER_AGE) > 0;
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  /** Other programs that use JCuda leave their file behind, and unpack it again when it is gone. */
  private boolean replaceLeftover() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("link"), library);
    try {
      Files.move(link, shared, StandardCopyOption.ATOMIC_MOVE);
      return true;
    } catch (FileSystemException e) {
      Files.delete(link);
      throw new GpuException(
          "JCuda would load "
              + shared
              + ", which this user cannot replace; have it removed, or set java.io.tmpdir to a folder of your own",
          e);
    }
  }

  private boolean holdsSharedName() throws IOException {
    try {
      return Files.isSymbolicLink(shared) && Files.readSymbolicLink(shared).equals(library);
    } catch (NoSuchFileException e) {
      return false;
    }
  }
}
