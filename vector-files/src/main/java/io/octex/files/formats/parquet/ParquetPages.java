package io.octex.files.formats.parquet;

import io.octex.files.io.FileBytes;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ParquetDecodingException;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a column reader one page at a time.
 *
 * <p>The library's own page reader loads a whole row group first. With pyarrow's default of a
 * million rows to a group, that is gigabytes of heap for each task, and for the driver just to
 * learn the dimension.
 */
final class ParquetPages implements PageReader {
  private final InputStream stream;
  private final ParquetRowGroup.Chunk chunk;
  private final CompressionCodecFactory codecs;

  /** The first data page's header, if it was read while looking for a dictionary page. */
  private @Nullable PageHeader pending;

  /** Borrows {@code file}, which nothing else may read until these pages are done with. */
  ParquetPages(FileBytes file, ParquetRowGroup.Chunk chunk, CompressionCodecFactory codecs)
      throws IOException {
    this.stream = new BufferedInputStream(file.position(chunk.offset()), 1 << 16);
    this.chunk = chunk;
    this.codecs = codecs;
  }

  @Override
  public long getTotalValueCount() {
    return chunk.values();
  }

  @Override
  public @Nullable DictionaryPage readDictionaryPage() {
    try {
      PageHeader header = nextHeader();
      if (header.getType() != PageType.DICTIONARY_PAGE) {
        pending = header;
        return null;
      }
      DictionaryPageHeader page = header.getDictionary_page_header();
      int size = header.getUncompressed_page_size();
      require(page.getNum_values() <= size, "a dictionary promises more values than it holds");
      return new DictionaryPage(
          decompress(body(header), 0, size), page.getNum_values(), encoding(page.getEncoding()));
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  @Override
  public DataPage readPage() {
    try {
      while (true) {
        PageHeader header = nextHeader();
        DataPage page =
            switch (header.getType()) {
              case DATA_PAGE -> versionOne(header);
              case DATA_PAGE_V2 -> versionTwo(header);
              default -> throw new ParquetDecodingException("unexpected " + header.getType());
            };
        // Some writers leave empty pages, and the library's reader takes a value from every page.
        if (page.getValueCount() > 0) {
          return page;
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private DataPage versionOne(PageHeader header) throws IOException {
    DataPageHeader page = header.getData_page_header();
    int size = header.getUncompressed_page_size();
    return new DataPageV1(
        decompress(body(header), 0, size),
        page.getNum_values(),
        size,
        null,
        encoding(page.getRepetition_level_encoding()),
        encoding(page.getDefinition_level_encoding()),
        encoding(page.getEncoding()));
  }

  /** In this version the levels come first and are never compressed. */
  private DataPage versionTwo(PageHeader header) throws IOException {
    DataPageHeaderV2 page = header.getData_page_header_v2();
    byte[] body = body(header);
    int repetitionBytes = page.getRepetition_levels_byte_length();
    int definitionBytes = page.getDefinition_levels_byte_length();
    int levelBytes = repetitionBytes + definitionBytes;
    int valueBytes = header.getUncompressed_page_size() - levelBytes;
    return DataPageV2.uncompressed(
        page.getNum_rows(),
        page.getNum_nulls(),
        page.getNum_values(),
        BytesInput.from(body, 0, repetitionBytes),
        BytesInput.from(body, repetitionBytes, definitionBytes),
        encoding(page.getEncoding()),
        page.isIs_compressed() && valueBytes > 0
            ? decompress(body, levelBytes, valueBytes)
            : BytesInput.from(body, levelBytes, valueBytes),
        null);
  }

  private PageHeader nextHeader() throws IOException {
    PageHeader header = pending == null ? Util.readPageHeader(stream) : pending;
    pending = null;
    require(
        header.getCompressed_page_size() <= chunk.storedBytes()
            && header.getUncompressed_page_size() <= chunk.uncompressedBytes(),
        "a page is larger than its column");
    return header;
  }

  private byte[] body(PageHeader header) throws IOException {
    byte[] body = stream.readNBytes(header.getCompressed_page_size());
    require(body.length == header.getCompressed_page_size(), "a page ends early");
    if (header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(body);
      require((int) checksum.getValue() == header.getCrc(), "a page fails its checksum");
    }
    return body;
  }

  /**
   * Decompresses eagerly. Columns share a decompressor, so a lazy result would be invalid once
   * another column used it.
   */
  private BytesInput decompress(byte[] body, int offset, int size) throws IOException {
    if (chunk.codec() == CompressionCodecName.BROTLI) {
      // Parquet names a Hadoop codec for Brotli, but neither project ships it.
      try (InputStream page =
          new BrotliInputStream(new ByteArrayInputStream(body, offset, body.length - offset))) {
        return BytesInput.from(page.readNBytes(size));
      }
    }
    BytesInput lazy =
        codecs
            .getDecompressor(chunk.codec())
            .decompress(BytesInput.from(body, offset, body.length - offset), size);
    return BytesInput.from(lazy.toInputStream().remainingBuffers());
  }

  private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
    return Encoding.valueOf(stored.name());
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new ParquetDecodingException(problem);
    }
  }
}
