package io.octex.files.formats.json;

import io.octex.files.io.OpenFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;

/** A cursor over the objects of a JSON file, each of which is a row. */
interface JsonRecords {
  /** A place between two lines, after so many bytes of text and so many lines. */
  record Position(long offset, long lines) implements Serializable {
    static final Position START = new Position(0, 0);
  }

  /** {@code from} is the start, or a place that {@link #nextPosition} gave. */
  static JsonRecords open(OpenFile file, Position from) throws IOException {
    Optional<JsonArray> array = from.offset() == 0 ? JsonArray.open(file) : Optional.empty();
    return array.isPresent() ? array.get() : new JsonLines(file, from);
  }

  /** Moves to the next row, if there is one. */
  boolean advance() throws IOException;

  /** Hands over the row's fields, once, and says what is wrong with the row, if anything. */
  Optional<String> parse(JsonFields.FieldHandler handler) throws IOException;

  /** The line on which the row begins, counted from 1. */
  long line();

  /** Where another reading can begin with the next row, if the file allows that. */
  Optional<Position> nextPosition();

  /** Whether the file ends in the middle of this row. */
  boolean isCutOff() throws IOException;
}
