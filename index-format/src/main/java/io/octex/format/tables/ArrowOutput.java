package io.octex.format.tables;

import io.octex.lattice.column.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Writes an Arrow IPC file from whole buffers. Arrow's vectors would add a validity bit for every
 * byte of a sketch; here each array has an empty validity buffer, which means that none is null.
 *
 * <p>To write a batch, add its arrays in the schema's order, each list before the array of its
 * items.
 */
final class ArrowOutput implements AutoCloseable {
  static final String BUILD_KEY = "octex.build";

  private static final class BatchWriter extends ArrowFileWriter {
    BatchWriter(VectorSchemaRoot root, OutputStream out) {
      super(root, null, Channels.newChannel(out));
    }

    void write(ArrowRecordBatch batch) throws IOException {
      writeRecordBatch(batch);
    }
  }

  private final BufferAllocator allocator = new RootAllocator();
  private final List<ArrowFieldNode> nodes = new ArrayList<>();
  private final List<ArrowBuf> buffers = new ArrayList<>();
  private final VectorSchemaRoot root;
  private final BatchWriter writer;

  ArrowOutput(OutputStream out, String build, Field... fields) throws IOException {
    root =
        VectorSchemaRoot.create(new Schema(List.of(fields), Map.of(BUILD_KEY, build)), allocator);
    writer = new BatchWriter(root, out);
    writer.start();
  }

  /** Starts an array of {@code length} values. A fixed-size list needs nothing more. */
  ArrowOutput array(int length) {
    nodes.add(new ArrowFieldNode(length, 0));
    buffers.add(allocator.getEmpty());
    return this;
  }

  /** Adds a buffer to the array, for the caller to fill. */
  ByteBuffer buffer(int bytes) {
    ArrowBuf buffer = allocator.buffer(bytes);
    buffers.add(buffer.writerIndex(bytes));
    return buffer.nioBuffer(0, bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Adds the offsets of the lists from {@code first} up to {@code end}, counted from the first. */
  void offsets(int[] starts, int first, int end) {
    ByteBuffer offsets = buffer((end - first + 1) * Long.BYTES);
    for (int i = first; i <= end; i++) {
      offsets.putLong((long) starts[i] - starts[first]);
    }
  }

  /** Adds the arrays of the column with this number, whose values may be null. */
  void values(int column, Values values) {
    FieldVector vector = root.getVector(column);
    ArrowValues.write(values, vector);
    try (ArrowRecordBatch arrays =
        new VectorUnloader(VectorSchemaRoot.of(vector)).getRecordBatch()) {
      nodes.addAll(arrays.getNodes());
      arrays.getBuffers().forEach(buffer -> buffer.getReferenceManager().retain());
      buffers.addAll(arrays.getBuffers());
    }
  }

  void endBatch(int rows) throws IOException {
    try (ArrowRecordBatch batch = new ArrowRecordBatch(rows, nodes, buffers)) {
      writer.write(batch);
    } finally {
      releaseBuffers();
    }
  }

  /** Writes a whole batch of a file that has one column of values, which may be null. */
  void writeBatch(Values values) throws IOException {
    ArrowValues.write(values, root.getVector(0));
    root.setRowCount(values.size());
    writer.writeBatch();
  }

  /** Writes the footer. The stream stays open. */
  void finish() throws IOException {
    writer.end();
  }

  @Override
  public void close() {
    releaseBuffers();
    root.close();
    allocator.close();
  }

  private void releaseBuffers() {
    buffers.forEach(ArrowBuf::close);
    buffers.clear();
    nodes.clear();
  }
}
