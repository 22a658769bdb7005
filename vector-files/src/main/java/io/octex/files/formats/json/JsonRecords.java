package io.octex.files.formats.json;

import io.octex.files.io.OpenFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;

/** A cursor over the objects of a JSON file, each of which is a row. */
interface JsonRecords {
  /** A position between two lines, after so many bytes of text and so many lines. */
  record Position(long offset, long lines) implements Serializable {
    static final Position START = new Position(0, 0);
  }

  /** {@code from} is the start, or a position that {@link #nextPosition} gave. */
  static JsonRecords open(OpenFile file, Position from) throws IOException {
    Optional<JsonArray> array = from.offset() == 0 ? JsonArray.open(file) : Optional.empty();
    return array.isPresent() ? array.get() : new JsonLines(file, from);
  }

  /** Moves to the next row, if there is one. */
  boolean advance() throws IOException;

  /**
   * Visits the row's fields, and says what is wrong with the row, if anything. Call it at most once
   * a row.
   */
  Optional<String> parse(JsonFields.FieldHandler handler) throws IOException;

  /** The line on which the row begins, counted from 1. */
  long line();

  /**
   * Where a new cursor could start in order to read the next row; empty if the file can be read
   * only from its start.
   */
  Optional<Position> nextPosition();

  /** Whether the file ends in the middle of this row. */
  boolean isCutOff() throws IOException;
}
