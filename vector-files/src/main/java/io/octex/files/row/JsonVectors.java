package io.octex.files.row;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;

/** Vectors written as JSON lists, be it in a JSON file or in the text of any format's column. */
public final class JsonVectors {
  /** The numbers that a list holds. */
  public enum Numbers {
    FLOATS,
    INTEGERS,
    /** Only strings that spell numbers. */
    QUOTED,
    NONE
  }

  private JsonVectors() {}

  /** Reads the parser's current value as the row's vector. */
  public static void read(JsonParser value, Row row) throws IOException {
    if (value.hasToken(JsonToken.VALUE_NULL)) {
      row.rejectNull();
    } else if (value.hasToken(JsonToken.VALUE_STRING)) {
      readText(value.getText(), row);
    } else if (!value.hasToken(JsonToken.START_ARRAY)) {
      row.reject("the vector is " + JsonSyntax.describe(value) + ", not a list");
    } else {
      while (value.nextToken() != JsonToken.END_ARRAY) {
        boolean wrapped = enterElement(value);
        if (value.currentToken().isNumeric()) {
          readNumber(value, row);
        } else {
          row.addOther(JsonSyntax.describe(value));
        }
        if (!leaveElement(value, wrapped)) {
          row.reject("the vector holds an object at position " + (row.length() - 1));
        }
      }
    }
  }

  static void readText(String text, Row row) throws IOException {
    if (text.isBlank()) {
      row.rejectNull();
      return;
    }
    try (JsonParser parser = JsonSyntax.FACTORY.createParser(text)) {
      if (parser.nextToken() == JsonToken.START_ARRAY) {
        read(parser, row);
        if (parser.nextToken() == null) {
          return;
        }
      }
      row.reject(notAList(text));
    } catch (JsonProcessingException e) {
      row.reject(notAList(text));
    }
  }

  /** The numbers in the list that starts at the parser's current token. */
  public static Numbers numbersIn(JsonParser value) throws IOException {
    Numbers kind = Numbers.NONE;
    while (value.nextToken() != JsonToken.END_ARRAY) {
      boolean wrapped = enterElement(value);
      JsonToken entry = value.currentToken();
      if (kind == Numbers.NONE
          && entry == JsonToken.VALUE_STRING
          && WholeNumbers.isNumber(value.getText())) {
        kind = Numbers.QUOTED;
      }
      boolean alone = leaveElement(value, wrapped);
      if (alone && entry == JsonToken.VALUE_NUMBER_FLOAT) {
        kind = Numbers.FLOATS;
      } else if (alone && entry == JsonToken.VALUE_NUMBER_INT && kind != Numbers.FLOATS) {
        kind = Numbers.INTEGERS;
      }
    }
    return kind;
  }

  /** The numbers in the list that the text spells; none if it is not a JSON list. */
  public static Numbers numbersIn(String text) throws IOException {
    if (!text.stripLeading().startsWith("[")) {
      return Numbers.NONE;
    }
    try (JsonParser parser = JsonSyntax.FACTORY.createParser(text)) {
      parser.nextToken();
      Numbers kind = numbersIn(parser);
      return parser.nextToken() == null ? kind : Numbers.NONE;
    } catch (JsonProcessingException e) {
      return Numbers.NONE;
    }
  }

  /** BigQuery writes each entry as {"element": 0.5}. Says whether the parser went into one. */
  public static boolean enterElement(JsonParser value) throws IOException {
    if (!value.hasToken(JsonToken.START_OBJECT)) {
      return false;
    }
    if ("element".equals(value.nextFieldName())) {
      value.nextToken();
    }
    return true;
  }

  /** Moves to the entry's last token, and says whether it held nothing but the current value. */
  public static boolean leaveElement(JsonParser value, boolean wrapped) throws IOException {
    value.skipChildren();
    if (!wrapped) {
      return true;
    }
    int fields = 0;
    while (value.getParsingContext().inObject()) {
      fields += value.nextToken() == JsonToken.FIELD_NAME ? 1 : 0;
      value.skipChildren();
    }
    return fields == 0;
  }

  private static void readNumber(JsonParser value, Row row) throws IOException {
    double number = value.getDoubleValue();
    // Unlike the word Infinity, 1e999 is a number.
    if (Double.isInfinite(number) && !value.isNaN()) {
      row.rejectTooLarge(JsonSyntax.describe(value));
    }
    row.add(number);
  }

  private static String notAList(String text) {
    return String.format("the vector is the text \"%.40s\", not a list such as [1,2,3]", text);
  }
}
