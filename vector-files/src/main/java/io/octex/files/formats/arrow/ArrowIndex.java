package io.octex.files.formats.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.files.io.FileBytes;
import io.octex.files.io.OpenFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.message.ArrowBlock;
import org.apache.arrow.vector.ipc.message.ArrowFooter;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Where the batches of an Arrow file or stream lie, found without reading their bodies. The
 * library's readers can neither start in the middle of a stream nor count rows without loading
 * them.
 *
 * @param entries the dictionary and record batches, in the order in which to load them
 */
record ArrowIndex(Schema schema, List<Entry> entries) {
  private static final ByteBuffer FILE_MAGIC = ByteBuffer.wrap("ARROW1".getBytes(UTF_8));
  private static final ByteBuffer FEATHER_1_MAGIC = ByteBuffer.wrap("FEA1".getBytes(UTF_8));
  private static final int MAX_METADATA_BYTES = 64 << 20;

  /** A message of the stream, whose metadata and body follow each other from {@code offset}. */
  record Entry(long offset, int metadataBytes, long bodyBytes, boolean dictionary, long rows)
      implements Serializable {
    Message metadata(FileBytes bytes) throws IOException {
      return Message.getRootAsMessage(bytes.at(offset, metadataBytes));
    }

    long end() {
      return offset + metadataBytes + bodyBytes;
    }
  }

  static ArrowIndex read(OpenFile file) throws IOException {
    FileBytes bytes = file.bytes();
    ByteBuffer start = bytes.at(0, FILE_MAGIC.limit());
    if (start.slice(0, FEATHER_1_MAGIC.limit()).equals(FEATHER_1_MAGIC)) {
      throw file.invalid("this is Feather version 1, which has no lists; save it as version 2");
    }
    return start.equals(FILE_MAGIC) ? ofFile(bytes) : ofStream(bytes);
  }

  /** A file ends with its footer, the footer's length and the magic. */
  private static ArrowIndex ofFile(FileBytes bytes) throws IOException {
    long tailOffset = bytes.size() - Integer.BYTES - FILE_MAGIC.limit();
    ByteBuffer tail = bytes.at(tailOffset, Integer.BYTES + FILE_MAGIC.limit());
    int length = tail.getInt();
    if (!tail.equals(FILE_MAGIC)) {
      throw new EOFException("it has no footer");
    }
    Footer stored = Footer.getRootAsFooter(metadata(bytes, tailOffset - length, length));
    ArrowFooter footer = new ArrowFooter(stored);
    List<Entry> entries = new ArrayList<>();
    for (List<ArrowBlock> blocks : List.of(footer.getDictionaries(), footer.getRecordBatches())) {
      for (ArrowBlock block : blocks) {
        entries.add(entryAt(bytes, block.getOffset()).orElseThrow());
      }
    }
    return new ArrowIndex(schemaOf(stored.schema()), entries);
  }

  /** Only its end marker shows that a stream was not cut between two batches, so it is required. */
  private static ArrowIndex ofStream(FileBytes bytes) throws IOException {
    List<Entry> entries = new ArrayList<>();
    for (Optional<Entry> entry = entryAt(bytes, 0);
        entry.isPresent();
        entry = entryAt(bytes, entry.get().end())) {
      entries.add(entry.get());
    }
    if (entries.isEmpty() || bytes.position() != bytes.size()) {
      throw new IOException("the stream ends at byte " + bytes.position() + " of " + bytes.size());
    }
    var schema = new org.apache.arrow.flatbuf.Schema();
    entries.remove(0).metadata(bytes).header(schema);
    return new ArrowIndex(schemaOf(schema), entries);
  }

  /** The library ignores the byte order, and would read other values. */
  private static Schema schemaOf(org.apache.arrow.flatbuf.Schema stored) throws IOException {
    if (stored.endianness() != Endianness.Little) {
      throw new IOException("it is big-endian; save it as Parquet");
    }
    return Schema.convertSchema(stored);
  }

  /** Nothing at the end marker. */
  private static Optional<Entry> entryAt(FileBytes bytes, long offset) throws IOException {
    int length = bytes.at(offset, Integer.BYTES).getInt();
    if (length == MessageSerializer.IPC_CONTINUATION_TOKEN) {
      length = bytes.at(bytes.position(), Integer.BYTES).getInt();
    }
    if (length == 0) {
      return Optional.empty();
    }
    long start = bytes.position();
    Message message = Message.getRootAsMessage(metadata(bytes, start, length));
    byte type = message.headerType();
    long rows =
        type == MessageHeader.RecordBatch
            ? rowsOf((RecordBatch) message.header(new RecordBatch()))
            : 0;
    if (offset == 0
        ? type != MessageHeader.Schema
        : type != MessageHeader.RecordBatch && type != MessageHeader.DictionaryBatch) {
      throw new IOException("the message at byte " + offset + " is of the wrong kind");
    }
    long body = message.bodyLength();
    if (rows < 0
        || rows > Integer.MAX_VALUE
        || body < 0
        || body > bytes.size() - bytes.position()) {
      throw new EOFException("the batch at byte " + offset + " promises more than the file holds");
    }
    return Optional.of(new Entry(start, length, body, type == MessageHeader.DictionaryBatch, rows));
  }

  /**
   * Arrow trusts a batch's row count over its columns' lengths, and would invent null rows or drop
   * some if they differed.
   */
  private static long rowsOf(RecordBatch batch) throws IOException {
    if (batch.nodesLength() > 0 && batch.nodes(0).length() != batch.length()) {
      throw new IOException("a batch does not hold the rows that it promises");
    }
    return batch.length();
  }

  private static ByteBuffer metadata(FileBytes bytes, long offset, int length) throws IOException {
    if (length < 0 || length > MAX_METADATA_BYTES) {
      throw new IOException("a header promises " + Integer.toUnsignedString(length) + " bytes");
    }
    return bytes.at(offset, length);
  }
}
