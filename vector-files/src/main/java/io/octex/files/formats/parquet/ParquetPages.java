package io.octex.files.formats.parquet;

import io.octex.files.io.FileBytes;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.values.RequiresPreviousReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ParquetDecodingException;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the pages of one leaf in one row group, one at a time.
 *
 * <p>The library's own page reader loads a whole row group first. With pyarrow's default of a
 * million rows to a group, that is gigabytes of heap for each task, and for the driver just to
 * learn the dimension.
 */
final class ParquetPages {
  /** Each of its entries has two levels, and those that are present have a value. */
  record Page(int entries, ParquetRuns repetitions, ParquetRuns definitions, StoredValues values) {}

  /** A page's values as they are stored, and the library's reader of them. */
  record StoredValues(
      Encoding encoding,
      ByteBuffer bytes,
      @Nullable DictionaryPage dictionary,
      ValuesReader reader) {}

  private final InputStream stream;
  private final ColumnDescriptor column;
  private final ParquetRowGroup.Chunk chunk;
  private final CompressionCodecFactory codecs;
  private @Nullable DictionaryPage storedDictionary;
  private @Nullable Dictionary dictionary;
  private @Nullable ValuesReader lastValues;

  /** Borrows {@code file}, which nothing else may read until these pages are done with. */
  ParquetPages(
      FileBytes file, ParquetLeaf leaf, ParquetRowGroup.Chunk chunk, CompressionCodecFactory codecs)
      throws IOException {
    this.stream = new BufferedInputStream(file.position(chunk.offset()), 1 << 16);
    this.column = leaf.descriptor();
    this.chunk = chunk;
    this.codecs = codecs;
  }

  /** The next page that has entries. Some writers leave empty ones. */
  Page next() throws IOException {
    while (true) {
      PageHeader header = nextHeader();
      byte[] body = body(header);
      switch (header.getType()) {
        case DICTIONARY_PAGE -> readDictionary(header, body);
        case DATA_PAGE -> {
          if (header.getData_page_header().getNum_values() > 0) {
            return versionOne(header, body);
          }
        }
        case DATA_PAGE_V2 -> {
          if (header.getData_page_header_v2().getNum_values() > 0) {
            return versionTwo(header, body);
          }
        }
        default -> throw new ParquetDecodingException("unexpected " + header.getType());
      }
    }
  }

  private void readDictionary(PageHeader header, byte[] body) throws IOException {
    DictionaryPageHeader page = header.getDictionary_page_header();
    int size = header.getUncompressed_page_size();
    require(
        dictionary == null && lastValues == null, "a dictionary is not its column's first page");
    require(page.getNum_values() <= size, "a dictionary promises more values than it holds");
    Encoding encoding = encoding(page.getEncoding());
    storedDictionary =
        new DictionaryPage(decompress(body, 0, size), page.getNum_values(), encoding);
    dictionary = encoding.initDictionary(column, storedDictionary);
  }

  private Page versionOne(PageHeader header, byte[] body) throws IOException {
    DataPageHeader page = header.getData_page_header();
    int entries = page.getNum_values();
    ByteBufferInputStream rest =
        decompress(body, 0, header.getUncompressed_page_size()).toInputStream();
    return new Page(
        entries,
        ParquetRuns.takeLevels(
            rest,
            encoding(page.getRepetition_level_encoding()),
            column.getMaxRepetitionLevel(),
            entries),
        ParquetRuns.takeLevels(
            rest,
            encoding(page.getDefinition_level_encoding()),
            column.getMaxDefinitionLevel(),
            entries),
        values(rest, encoding(page.getEncoding()), entries));
  }

  /** In this version the levels come first and are never compressed. */
  private Page versionTwo(PageHeader header, byte[] body) throws IOException {
    DataPageHeaderV2 page = header.getData_page_header_v2();
    int repetitionBytes = page.getRepetition_levels_byte_length();
    int definitionBytes = page.getDefinition_levels_byte_length();
    int levelBytes = repetitionBytes + definitionBytes;
    int valueBytes = header.getUncompressed_page_size() - levelBytes;
    BytesInput values =
        page.isIs_compressed() && valueBytes > 0
            ? decompress(body, levelBytes, valueBytes)
            : BytesInput.from(body, levelBytes, valueBytes);
    return new Page(
        page.getNum_values(),
        ParquetRuns.ofLevels(
            BytesInput.from(body, 0, repetitionBytes).toInputStream(),
            column.getMaxRepetitionLevel()),
        ParquetRuns.ofLevels(
            BytesInput.from(body, repetitionBytes, definitionBytes).toInputStream(),
            column.getMaxDefinitionLevel()),
        values(values.toInputStream(), encoding(page.getEncoding()), page.getNum_values()));
  }

  private StoredValues values(ByteBufferInputStream stored, Encoding encoding, int entries)
      throws IOException {
    require(dictionary != null || !encoding.usesDictionary(), "a column lacks its dictionary");
    ValuesReader values =
        encoding.usesDictionary()
            ? encoding.getDictionaryBasedValuesReader(column, ValuesType.VALUES, dictionary)
            : encoding.getValuesReader(column, ValuesType.VALUES);
    ByteBuffer bytes = stored.slice(stored.available());
    values.initFromPage(entries, ByteBufferInputStream.wrap(bytes));
    // Old writers let a page's first string refer to the last one of the page before.
    if (values instanceof RequiresPreviousReader chained
        && lastValues instanceof RequiresPreviousReader) {
      chained.setPreviousReader(lastValues);
    }
    lastValues = values;
    return new StoredValues(encoding, bytes, storedDictionary, values);
  }

  private PageHeader nextHeader() throws IOException {
    PageHeader header = Util.readPageHeader(stream);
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
