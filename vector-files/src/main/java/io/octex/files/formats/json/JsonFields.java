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
     * Takes the value that the parser stands on, and says whether to go on. The fields of an object
     * that it leaves unread come next. The path is valid only during the call.
     */
    boolean accept(List<String> path, JsonParser value) throws IOException;
  }

  private JsonFields() {}

  /** Hands over the fields of the object that the parser stands on, and says if that was all. */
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
