package io.octex.builder.input;

import io.octex.files.RowBlock;
import io.octex.files.Split;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Some rows of an input.
 *
 * @param file what messages call their source
 */
public record InputBlock(String file, RowBlock rows) {
  /** Blocks that are read as they are taken. */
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
