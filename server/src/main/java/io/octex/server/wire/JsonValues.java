package io.octex.server.wire;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.octex.lattice.data.InvalidInputException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the value at a parser's current token as one type, or says what is there instead. */
final class JsonValues {
  /** Spark SQL's longest decimal. */
  private static final int DECIMAL_DIGITS = 38;

  private static final int INT_DIGITS = 9;

  /** Reads one value, which messages call by this name. */
  interface Reader<T> {
    T read(String name) throws IOException;
  }

  interface FieldReader {
    void read(String field) throws IOException;
  }

  private final JsonParser json;
  private final SearchFields fields;
  private float[] scratch = new float[128];

  JsonValues(JsonParser json, SearchFields fields) {
    this.fields = fields;
    this.json = json;
  }

  String string(String name) throws IOException {
    expect(json.hasToken(JsonToken.VALUE_STRING), name, "a string");
    return json.getText();
  }

  boolean bool(String name) throws IOException {
    expect(json.currentToken().isBoolean(), name, "true or false");
    return json.getBooleanValue();
  }

  double number(String name) throws IOException {
    expect(json.currentToken().isNumeric(), name, "a number");
    return json.getDoubleValue();
  }

  int integer(String name, String wanted) throws IOException {
    expect(
        json.isExpectedNumberIntToken() && json.getNumberType() == JsonParser.NumberType.INT,
        name,
        wanted);
    return json.getIntValue();
  }

  float[] vector(String name) throws IOException {
    expect(json.isExpectedStartArrayToken(), name, "an array of numbers");
    int length = 0;
    while (json.nextToken() != JsonToken.END_ARRAY) {
      if (!json.currentToken().isNumeric()) {
        throw mismatch(name + "[" + length + "]", "a number");
      }
      if (length == scratch.length) {
        fields.hold(2L * length * Float.BYTES);
        scratch = Arrays.copyOf(scratch, 2 * length);
      }
      // The parser would make a string of an integer, too, in order to read it as a float.
      boolean small = json.isExpectedNumberIntToken() && json.getTextLength() <= INT_DIGITS;
      scratch[length++] = small ? (float) json.getIntValue() : json.getFloatValue();
    }
    fields.hold((long) length * Float.BYTES);
    return Arrays.copyOf(scratch, length);
  }

  /**
   * Reads an id as text, which holds any id exactly. A float such as 1e18 is refused, since the
   * client may have rounded it.
   */
  String id(String name) throws IOException {
    return switch (json.currentToken()) {
      case VALUE_STRING -> json.getText();
      case VALUE_NUMBER_INT -> json.getNumberValue().toString();
      default -> throw mismatch(name, "an integer or a string");
    };
  }

  /** A parameter's value: a scalar, or an array of them for IN. */
  @Nullable Object parameter(String name) throws IOException {
    return json.isExpectedStartArrayToken() ? parameters(name, false) : scalar(name);
  }

  /** An array of scalars, or of parameters' values. */
  List<@Nullable Object> parameters(String name, boolean ofEachQuery) throws IOException {
    expect(json.isExpectedStartArrayToken(), name, "an array with a value for each query");
    List<@Nullable Object> values = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      String element = name + "[" + values.size() + "]";
      fields.hold(SearchFields.VALUE_BYTES);
      values.add(ofEachQuery ? parameter(element) : scalar(element));
    }
    return values;
  }

  <T> List<T> array(String name, String wanted, Reader<T> element) throws IOException {
    expect(json.isExpectedStartArrayToken(), name, wanted);
    List<T> values = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      fields.hold(SearchFields.VALUE_BYTES);
      values.add(element.read(name + "[" + values.size() + "]"));
    }
    return values;
  }

  /** Moves to the value of each of an object's fields, and hands over the field's name. */
  void forEachField(String name, FieldReader reader) throws IOException {
    expect(json.isExpectedStartObjectToken(), name, "a JSON object");
    for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
      json.nextToken();
      fields.hold(2 * SearchFields.VALUE_BYTES);
      reader.read(field);
    }
  }

  private void expect(boolean holds, String name, String wanted) throws IOException {
    if (!holds) {
      throw mismatch(name, wanted);
    }
  }

  private @Nullable Object scalar(String name) throws IOException {
    return switch (json.currentToken()) {
      case VALUE_NULL -> null;
      case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
      case VALUE_STRING -> json.getText();
      case VALUE_NUMBER_INT -> json.getNumberValue();
      case VALUE_NUMBER_FLOAT -> fraction();
      default -> throw mismatch(name, "a string, a number, true, false or null");
    };
  }

  /** As in a predicate, 19.99 is an exact decimal, and 1.999e1 is a double. */
  private Object fraction() throws IOException {
    String text = json.getText();
    boolean plain =
        text.chars().allMatch(each -> each == '-' || each == '.' || Character.isDigit(each));
    BigDecimal decimal = plain ? json.getDecimalValue() : null;
    return decimal != null && Math.max(decimal.precision(), decimal.scale()) <= DECIMAL_DIGITS
        ? decimal
        : (Object) json.getDoubleValue();
  }

  private InvalidInputException mismatch(String name, String wanted) throws IOException {
    JsonToken token = json.currentToken();
    String found;
    if (token == null) {
      found = "empty";
    } else if (token.isStructStart()) {
      found = token == JsonToken.START_ARRAY ? "an array" : "an object";
    } else {
      found = token == JsonToken.VALUE_STRING ? "a string" : json.getText();
    }
    return new InvalidInputException(name + " must be " + wanted + ", not " + found);
  }
}
