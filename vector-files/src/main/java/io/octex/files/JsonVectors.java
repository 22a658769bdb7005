package io.octex.files;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.octex.files.ColumnSample.Value;
import java.io.IOException;

/** Vectors written as JSON lists, be it in a JSON file or in the text of any format's column. */
final class JsonVectors {
  private JsonVectors() {}

  /** Reads the value that the parser stands on. */
  static void read(JsonParser value, Row row) throws IOException {
    if (value.hasToken(JsonToken.VALUE_NULL)) {
      row.rejectNull();
    } else if (value.hasToken(JsonToken.VALUE_STRING)) {
      readText(value.getText(), row);
    } else if (!value.hasToken(JsonToken.START_ARRAY)) {
      row.reject("the vector is " + Json.describe(value) + ", not a list");
    } else {
      while (value.nextToken() != JsonToken.END_ARRAY) {
        boolean wrapped = enterElement(value);
        if (value.currentToken().isNumeric()) {
          readNumber(value, row);
        } else {
          row.addOther(Json.describe(value));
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
    try (JsonParser parser = Json.FACTORY.createParser(text)) {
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

  /** What the list that the parser stands on holds. */
  static Value kindOfList(JsonParser value) throws IOException {
    Value kind = Value.OTHER_LIST;
    while (value.nextToken() != JsonToken.END_ARRAY) {
      boolean wrapped = enterElement(value);
      JsonToken entry = value.currentToken();
      boolean alone = leaveElement(value, wrapped);
      if (alone && entry == JsonToken.VALUE_NUMBER_FLOAT) {
        kind = Value.FLOAT_LIST;
      } else if (alone && entry == JsonToken.VALUE_NUMBER_INT && kind == Value.OTHER_LIST) {
        kind = Value.INTEGER_LIST;
      }
    }
    return kind;
  }

  /** The kind of list that the text spells, if it spells one. */
  static Value kindOfText(String text) throws IOException {
    if (!text.stripLeading().startsWith("[")) {
      return Value.STRING;
    }
    try (JsonParser parser = Json.FACTORY.createParser(text)) {
      parser.nextToken();
      Value kind = kindOfList(parser);
      return parser.nextToken() == null ? kind : Value.STRING;
    } catch (JsonProcessingException e) {
      return Value.STRING;
    }
  }

  /** BigQuery writes each entry as {"element": 0.5}. Says whether the parser went into one. */
  private static boolean enterElement(JsonParser value) throws IOException {
    if (!value.hasToken(JsonToken.START_OBJECT)) {
      return false;
    }
    if ("element".equals(value.nextFieldName())) {
      value.nextToken();
    }
    return true;
  }

  /** Moves to the entry's last token, and says whether it held nothing but the current value. */
  private static boolean leaveElement(JsonParser value, boolean wrapped) throws IOException {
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
      row.rejectTooLarge(Json.describe(value));
    }
    row.add(number);
  }

  private static String notAList(String text) {
    return String.format("the vector is the text \"%.40s\", not a list such as [1,2,3]", text);
  }
}
