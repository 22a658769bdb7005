package io.octex.files.io;

import io.octex.lattice.data.InvalidInputException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;

/** A Hadoop file as the stream or the channel that a library asks for. Reads are not buffered. */
public final class FileBytes extends InputStream implements SeekableByteChannel {
  private static final int COPY_BYTES = 1 << 20;

  /**
   * Wraps a failure of storage, so that it can be recognized however a library wraps it further.
   */
  static final class StorageFailure extends IOException {
    private static final long serialVersionUID = 1;

    private final IOException original;

    StorageFailure(IOException original) {
      super(original);
      this.original = original;
    }

    IOException original() {
      return original;
    }
  }

  private final DataFile file;
  private final FSDataInputStream stream;
  private long position;
  private boolean open = true;

  FileBytes(DataFile file, Configuration hadoop) throws StorageFailure {
    this.file = file;
    try {
      this.stream = file.location().fileSystem(hadoop).open(file.location().path());
    } catch (IOException e) {
      throw new StorageFailure(e);
    }
  }

  /** Reads a range as a little-endian buffer, and reports the file as cut off if it ends sooner. */
  public ByteBuffer at(long offset, int count) throws IOException {
    if (count > size() - offset) {
      throw cutOff(offset + count);
    }
    ByteBuffer bytes = ByteBuffer.allocate(count).order(ByteOrder.LITTLE_ENDIAN);
    if (position(offset).readNBytes(bytes.array(), 0, count) < count) {
      throw cutOff(offset + count);
    }
    return bytes;
  }

  private InvalidInputException cutOff(long end) {
    return file.location().invalid("the file is cut off before byte " + end);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    if (position == size()) {
      return -1;
    }
    try {
      int count = stream.read(position, bytes, offset, (int) Math.min(length, size() - position));
      position += Math.max(count, 0);
      return count;
    } catch (IOException e) {
      throw new StorageFailure(e);
    }
  }

  /** Fills the buffer unless the file ends, since jHDF misplaces the rest of a short read. */
  @Override
  public int read(ByteBuffer target) throws IOException {
    int wanted = target.remaining();
    byte[] copy = new byte[Math.min(wanted, COPY_BYTES)];
    while (target.hasRemaining()) {
      int count = read(copy, 0, Math.min(copy.length, target.remaining()));
      if (count < 0) {
        return target.remaining() == wanted ? -1 : wanted - target.remaining();
      }
      target.put(copy, 0, count);
    }
    return wanted;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public FileBytes position(long offset) throws EOFException {
    if (offset < 0 || offset > size()) {
      throw new EOFException("byte " + offset + " lies outside the file");
    }
    position = offset;
    return this;
  }

  @Override
  public long size() {
    return file.length();
  }

  @Override
  public int write(ByteBuffer source) {
    throw new NonWritableChannelException();
  }

  @Override
  public FileBytes truncate(long size) {
    throw new NonWritableChannelException();
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public void close() throws StorageFailure {
    if (open) {
      open = false;
      try {
        stream.close();
      } catch (IOException e) {
        throw new StorageFailure(e);
      }
    }
  }
}
