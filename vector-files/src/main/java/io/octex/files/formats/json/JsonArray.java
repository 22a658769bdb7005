package io.octex.files.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import io.octex.files.io.OpenFile;
import io.octex.files.io.TextFiles;
import io.octex.files.row.JsonSyntax;
import java.io.IOException;
import java.util.Optional;

/**
 * A cursor over a file that is one JSON array of objects. Nothing marks where the next row begins
 * after broken syntax, so that makes the whole file malformed.
 */
final class JsonArray implements JsonRecords {
  private final OpenFile file;
  private final JsonParser parser;
  private final JsonStreamContext array;
  private boolean started;
  private long line;

  private JsonArray(OpenFile file, JsonParser parser, JsonStreamContext array) {
    this.file = file;
    this.parser = parser;
    this.array = array;
  }

  /** Nothing if the file does not begin as such an array. */
  static Optional<JsonArray> open(OpenFile file) throws IOException {
    JsonParser parser = file.own(JsonSyntax.FACTORY.createParser(TextFiles.bytes(file)));
    try {
      if (parser.nextToken() != JsonToken.START_ARRAY) {
        return Optional.empty();
      }
      JsonStreamContext array = parser.getParsingContext();
      JsonToken first = parser.nextToken();
      return first == JsonToken.START_OBJECT || first == JsonToken.END_ARRAY
          ? Optional.of(new JsonArray(file, parser, array))
          : Optional.empty();
    } catch (JsonProcessingException e) {
      // In JSON Lines, a broken first line is only a bad row.
      return Optional.empty();
    }
  }

  @Override
  public boolean advance() throws IOException {
    try {
      if (started) {
        while (parser.getParsingContext().getNestingDepth() > array.getNestingDepth()) {
          parser.nextToken();
        }
        parser.nextToken();
      }
      started = true;
      line = parser.currentTokenLocation().getLineNr();
      if (!parser.hasToken(JsonToken.END_ARRAY)) {
        return true;
      }
      if (parser.nextToken() != null) {
        throw file.invalid("the file goes on after its JSON array; save one array to a file");
      }
      return false;
    } catch (JsonProcessingException e) {
      throw malformed(e);
    }
  }

  @Override
  public Optional<String> parse(JsonFields.FieldHandler handler) throws IOException {
    if (!parser.hasToken(JsonToken.START_OBJECT)) {
      return Optional.of("the entry is not a JSON object");
    }
    try {
      JsonFields.walk(parser, handler);
      return Optional.empty();
    } catch (JsonProcessingException e) {
      throw malformed(e);
    }
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public Optional<Position> nextPosition() {
    return Optional.empty();
  }

  /** The parser fails by itself on an array that does not end. */
  @Override
  public boolean isCutOff() {
    return false;
  }

  private RuntimeException malformed(JsonProcessingException cause) {
    return file.location()
        .invalid(
            "the JSON array is cut off or malformed at line "
                + parser.currentLocation().getLineNr()
                + ": "
                + JsonSyntax.problem(cause),
            cause);
  }
}
