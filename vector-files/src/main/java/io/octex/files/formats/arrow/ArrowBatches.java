package io.octex.files.formats.arrow;

import io.octex.files.io.FileBytes;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.compression.CompressionUtil;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;

/** Loads chosen batches of an Arrow file or stream, one at a time. */
final class ArrowBatches extends ArrowReader {
  // A compressed buffer states its unpacked length. These bounds keep a damaged length from
  // exhausting memory.
  private static final long MIN_MEMORY = 256L << 20;
  private static final long MAX_EXPANSION = 256;

  private final FileBytes bytes;
  private final Schema schema;
  private final Iterator<ArrowIndex.Entry> entries;

  ArrowBatches(FileBytes bytes, Schema schema, List<ArrowIndex.Entry> entries) {
    super(
        new RootAllocator(MIN_MEMORY + MAX_EXPANSION * bytes.size()),
        CommonsCompressionFactory.INSTANCE);
    this.bytes = bytes;
    this.schema = schema;
    this.entries = entries.iterator();
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    prepareLoadNextBatch();
    while (entries.hasNext()) {
      ArrowIndex.Entry entry = entries.next();
      Message message = entry.metadata(bytes);
      ArrowBuf body =
          MessageSerializer.readMessageBody(new ReadChannel(bytes), entry.bodyBytes(), allocator);
      if (entry.dictionary()) {
        ArrowDictionaryBatch dictionary =
            MessageSerializer.deserializeDictionaryBatch(message, body);
        checkExpansion(dictionary.getDictionary());
        loadDictionary(dictionary);
      } else {
        ArrowRecordBatch batch = MessageSerializer.deserializeRecordBatch(message, body);
        checkExpansion(batch);
        loadRecordBatch(batch);
        return true;
      }
    }
    return false;
  }

  /** LZ4 is unpacked on the heap, where the allocator's limit does not hold. */
  private static void checkExpansion(ArrowRecordBatch batch) throws IOException {
    if (batch.getBodyCompression().getCodec() != CompressionUtil.CodecType.LZ4_FRAME.getType()) {
      return;
    }
    for (ArrowBuf buffer : batch.getBuffers()) {
      long stated = buffer.writerIndex() == 0 ? 0 : buffer.getLong(0);
      if (stated < CompressionUtil.NO_COMPRESSION_LENGTH
          || stated > MAX_EXPANSION * buffer.writerIndex()) {
        batch.close();
        throw new IOException("a compressed buffer promises " + stated + " bytes");
      }
    }
  }

  /** The memory that the loaded batch and the dictionaries take. */
  long allocatedBytes() {
    return allocator.getAllocatedMemory();
  }

  @Override
  public long bytesRead() {
    return bytes.position();
  }

  @Override
  protected Schema readSchema() {
    return schema;
  }

  /**
   * Closes the allocator only if it is empty. Arrow leaks a corrupt batch that it failed to load,
   * and the error about the leak would hide the error about the file.
   */
  @Override
  protected void closeReadSource() {
    if (allocator.getAllocatedMemory() == 0) {
      allocator.close();
    }
  }
}
