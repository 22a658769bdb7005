package io.octex.builder.spark;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Values that a task sets aside on Spark's local disks: first added, then read any number of times.
 * The file goes when it is closed, and at the latest with the task. For one thread.
 */
public final class SpillFile<T extends Serializable> implements Iterable<T>, Closeable {
  private static final int BUFFER_BYTES = 1 << 16;

  private final Path file = SparkInternals.newScratchFile();
  private final ObjectOutputStream out;
  private @Nullable Closeable open;
  private int size;

  public SpillFile() throws IOException {
    OutputStream stream = SparkInternals.encrypting(Files.newOutputStream(file));
    out = new ObjectOutputStream(new BufferedOutputStream(stream, BUFFER_BYTES));
    open = out;
    TaskContext.get()
        .addTaskCompletionListener((TaskCompletionListener) task -> Uncheck.run(this::close));
  }

  public void add(T value) throws IOException {
    out.writeObject(value);
    out.reset(); // Otherwise the writer and the reader would both keep every value.
    size++;
  }

  /** After this, no value can be added and earlier iterators no longer work. */
  @Override
  public Iterator<T> iterator() {
    ObjectInputStream values = Uncheck.get(this::rewind);
    return Stream.generate(() -> read(values)).limit(size).iterator();
  }

  @Override
  public void close() throws IOException {
    try {
      closeStream();
    } finally {
      Files.deleteIfExists(file);
    }
  }

  private ObjectInputStream rewind() throws IOException {
    closeStream();
    InputStream stream = SparkInternals.decrypting(Files.newInputStream(file));
    open = stream;
    return new ObjectInputStream(new BufferedInputStream(stream, BUFFER_BYTES));
  }

  private void closeStream() throws IOException {
    Closeable closing = open;
    open = null;
    IOUtils.close(closing);
  }

  @SuppressWarnings("unchecked") // Only a T was added.
  private T read(ObjectInputStream values) {
    try {
      return (T) values.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("cannot read back " + file, e);
    }
  }
}
