package io.octex.files;

import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;

/** A cursor over the objects of a JSON file, each of which is a row. */
interface JsonRecords {
  /** A place between two lines, after so many bytes of text and so many lines. */
  record Place(long offset, long lines) implements Serializable {
    static final Place START = new Place(0, 0);
  }

  /** {@code from} is the start, or a place that {@link #resumption} gave. */
  static JsonRecords open(OpenFile file, Place from) throws IOException {
    Optional<JsonArray> array = from.offset() == 0 ? JsonArray.open(file) : Optional.empty();
    return array.isPresent() ? array.get() : new JsonLines(file, from);
  }

  /** Moves to the next row, if there is one. */
  boolean advance() throws IOException;

  /** Hands over the row's fields, once, and says what is wrong with the row, if anything. */
  Optional<String> parse(Json.FieldHandler handler) throws IOException;

  /** The line on which the row begins, counted from 1. */
  long line();

  /** Where another reading can begin with the next row, if the file allows that. */
  Optional<Place> resumption();

  /** Whether the file ends in the middle of this row. */
  boolean isCutOff() throws IOException;
}
