package io.octex.server.wire;

import static io.octex.lattice.data.InvalidInputException.check;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;

/**
 * Hands out the arrays and buffers of one record batch, in their order. Together they are no larger
 * than the batch's bytes, so a small request cannot unfold into a large one.
 */
final class ArrowBatch {
  private final RecordBatch header;
  private final ByteBuffer body;
  private int nodes;
  private int buffers;
  private long bytesTaken;
  private long elementsTaken;

  ArrowBatch(RecordBatch header, ByteBuffer body) {
    this.header = header;
    this.body = body;
    check(header.compression() == null, "the Arrow stream must be uncompressed");
    check(rows() >= 0, "the Arrow stream is damaged");
  }

  int rows() {
    return Math.toIntExact(header.length());
  }

  FieldNode nextColumn() {
    FieldNode node = nextNode();
    check(node.length() == rows(), "the Arrow stream is damaged");
    return node;
  }

  /** The values of a column of lists. */
  FieldNode nextElements() {
    FieldNode node = nextNode();
    elementsTaken += Math.toIntExact(node.length());
    check(node.length() >= 0 && elementsTaken <= body.limit(), "the Arrow stream is damaged");
    return node;
  }

  ByteBuffer nextBuffer() {
    Buffer buffer = header.buffers(Objects.checkIndex(buffers++, header.buffersLength()));
    ByteBuffer bytes =
        body.slice(Math.toIntExact(buffer.offset()), Math.toIntExact(buffer.length()));
    bytesTaken += bytes.limit();
    check(bytesTaken <= body.limit(), "the Arrow stream is damaged");
    return bytes.order(ByteOrder.LITTLE_ENDIAN);
  }

  private FieldNode nextNode() {
    return header.nodes(Objects.checkIndex(nodes++, header.nodesLength()));
  }
}
