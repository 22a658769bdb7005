package io.octex.builder.input;

import io.octex.files.RowBlock;
import io.octex.files.Split;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Consecutive rows of an input.
 *
 * @param file the file or table that they come from, as messages name it
 */
public record InputBlock(String file, RowBlock rows) {
  /** Reads each block only when the iterator is asked for it. */
  public static Iterator<InputBlock> readAll(String file, Split.Reader reader) {
    return Stream.generate(() -> next(reader))
        .takeWhile(Optional::isPresent)
        .map(rows -> new InputBlock(file, rows.get()))
        .iterator();
  }

  private static Optional<RowBlock> next(Split.Reader reader) {
    try {
      return reader.next();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
