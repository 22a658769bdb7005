package io.octex.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The dialect of JSON that inputs are read in, and the way through their nested objects. */
final class Json {
  static final int MAX_LINE_BYTES = 64 << 20;

  /** Python writes NaN and Infinity as bare words. */
  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(MAX_LINE_BYTES).build())
          .build();

  interface FieldHandler {
    /**
     * Takes the value that the parser stands on, and says whether to go on. The fields of an object
     * that it leaves unread come next. The path is valid only during the call.
     */
    boolean accept(List<String> path, JsonParser value) throws IOException;
  }

  private Json() {}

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

  /** What follows a colon or a bracket in the parser's message describes its settings and state. */
  static String problem(JsonProcessingException failure) {
    return failure.getOriginalMessage().split(": | \\(", 2)[0];
  }

  /** The current value, for a message. */
  static String describe(JsonParser value) throws IOException {
    return switch (value.currentToken()) {
      case START_ARRAY -> "a list";
      case START_OBJECT, FIELD_NAME, END_OBJECT -> "an object";
      case VALUE_STRING -> String.format("the string \"%.40s\"", value.getText());
      default -> String.format("%.40s", value.getText());
    };
  }
}
