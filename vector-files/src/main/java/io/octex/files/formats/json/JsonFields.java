package io.octex.files.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Visits the fields of a JSON object, and those of the objects within it. */
final class JsonFields {
  interface FieldHandler {
    /**
     * Handles the parser's current value, and returns whether to go on. If the value is an object
     * and is left unread, its fields are visited next. The path is valid only during the call.
     */
    boolean accept(List<String> path, JsonParser value) throws IOException;
  }

  private JsonFields() {}

  /**
   * Visits the fields of the parser's current object, and returns false if the handler stopped
   * early.
   */
  static boolean walk(JsonParser parser, FieldHandler handler) throws IOException {
    return walk(parser, new ArrayList<>(), handler);
  }

  private static boolean walk(JsonParser parser, List<String> path, FieldHandler handler)
      throws IOException {
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      path.add(name);
      if (!handler.accept(path, parser)
          || (parser.hasToken(JsonToken.START_OBJECT) && !walk(parser, path, handler))) {
        return false;
      }
      parser.skipChildren();
      path.remove(path.size() - 1);
    }
    return true;
  }
}
