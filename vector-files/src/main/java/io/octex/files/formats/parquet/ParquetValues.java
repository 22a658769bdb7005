package io.octex.files.formats.parquet;

import io.octex.files.io.FileBytes;
import java.io.IOException;
import java.util.Objects;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one leaf, a row group at a time. An entry is a value, a null or an empty list. The
 * leaf's own stream is read front to back.
 */
final class ParquetValues {
  private final ParquetLeaf leaf;
  private final FileBytes bytes;
  private @Nullable ParquetPages pages;
  private ParquetPages.@Nullable Page page;
  private long leftInGroup;
  private int leftInPage;

  ParquetValues(ParquetLeaf leaf, FileBytes bytes) {
    this.leaf = leaf;
    this.bytes = bytes;
  }

  void enter(ParquetRowGroup group, CompressionCodecFactory codecs) throws IOException {
    ParquetRowGroup.Chunk chunk = Objects.requireNonNull(group.chunks().get(leaf));
    pages = new ParquetPages(bytes, leaf, chunk, codecs);
    leftInGroup = chunk.values();
    turnPage();
  }

  /** The page of the current entry. */
  ParquetPages.Page page() {
    return Objects.requireNonNull(page);
  }

  /** The source of the present entries' values. Read one for each, before it is consumed. */
  ValuesReader reader() {
    return page().values().reader();
  }

  int definitionLevel() throws IOException {
    return page().definitions().value();
  }

  /** Whether the current entry has a value. */
  boolean isPresent() throws IOException {
    return definitionLevel() == leaf.presentLevel();
  }

  /** Whether there is a current entry, and it is in the same row as the one before. */
  boolean continuesRow() throws IOException {
    return leftInGroup > 0 && page().repetitions().value() != 0;
  }

  /** At least one: so many entries, from the current one on, share its row, page and levels. */
  int run() throws IOException {
    return continuesRow()
        ? Math.min(leftInPage, Math.min(page().repetitions().run(), page().definitions().run()))
        : 1;
  }

  void consume() throws IOException {
    consume(1);
  }

  /** Moves on by no more than a {@link #run}. */
  void consume(int count) throws IOException {
    page().repetitions().skip(count);
    page().definitions().skip(count);
    leftInGroup -= count;
    leftInPage -= count;
    if (leftInPage == 0 && leftInGroup > 0) {
      turnPage();
    }
  }

  /** Between rows, the values and the rows of a group must run out together. */
  void checkAgainst(long rowsLeft) {
    if ((rowsLeft == 0) != (leftInGroup == 0)) {
      throw new ParquetDecodingException("a row group does not hold the rows that it promises");
    }
  }

  private void turnPage() throws IOException {
    page = Objects.requireNonNull(pages).next();
    leftInPage = page.entries();
    if (leftInPage > leftInGroup) {
      throw new ParquetDecodingException("a page holds more values than its column");
    }
  }
}
