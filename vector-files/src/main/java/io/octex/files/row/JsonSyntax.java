package io.octex.files.row;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;

/** The dialect of JSON that inputs are read in, and how messages quote it. */
public final class JsonSyntax {
  public static final int MAX_LINE_BYTES = 64 << 20;

  /** Python writes NaN and Infinity as bare words. */
  public static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(MAX_LINE_BYTES).build())
          .build();

  private JsonSyntax() {}

  /** The current value, for a message. */
  public static String describe(JsonParser value) throws IOException {
    return switch (value.currentToken()) {
      case START_ARRAY -> "a list";
      case START_OBJECT, FIELD_NAME, END_OBJECT -> "an object";
      case VALUE_STRING -> String.format("the string \"%.40s\"", value.getText());
      default -> String.format("%.40s", value.getText());
    };
  }

  /**
   * The start of Jackson's message. What follows a colon or a bracket describes the parser's
   * settings and state, which mean nothing to a user.
   */
  public static String problem(JsonProcessingException failure) {
    return failure.getOriginalMessage().split(": | \\(", 2)[0];
  }
}
