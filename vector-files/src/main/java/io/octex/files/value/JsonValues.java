package io.octex.files.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.octex.files.row.JsonSyntax;
import io.octex.files.row.JsonVectors;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Literal;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A column's values in JSON, be it in a JSON file or as a list in the text of another format. */
public final class JsonValues {
  /** pandas writes a list into CSV as Python prints it. */
  private static final JsonFactory LISTS =
      JsonSyntax.FACTORY.rebuild().enable(JsonReadFeature.ALLOW_SINGLE_QUOTES).build();

  private JsonValues() {}

  /** Reads the parser's current value. */
  public static @Nullable Object read(JsonParser value) throws IOException {
    if (!value.hasToken(JsonToken.START_ARRAY)) {
      return scalar(value);
    }
    List<@Nullable Object> elements = new ArrayList<>();
    while (value.nextToken() != JsonToken.END_ARRAY) {
      boolean wrapped = JsonVectors.enterElement(value);
      Object element = scalar(value);
      boolean alone = JsonVectors.leaveElement(value, wrapped);
      if (BadValue.ofList(elements.size()).isEmpty()) {
        elements.add(alone ? element : new BadValue("holds an object"));
      }
    }
    return elements.stream().filter(BadValue.class::isInstance).findFirst().orElse(elements);
  }

  /** The type of what {@link #read} gave; nothing if no column can hold it. */
  public static Optional<InferredType> typeOf(@Nullable Object value) {
    if (value == null) {
      return Optional.of(InferredType.NOTHING);
    } else if (value instanceof Literal literal) {
      return Optional.of(InferredType.of(typeOfWord(literal)));
    } else if (value instanceof List<?> elements) {
      Optional<InferredType> common = Optional.of(InferredType.NOTHING);
      for (Object element : elements) {
        common = common.flatMap(before -> typeOf(element).flatMap(before::join));
      }
      return common
          .filter(found -> found.type().fitsInList())
          .map(
              found ->
                  found.empty()
                      ? InferredType.EMPTY_LISTS
                      : InferredType.of(ColumnType.list(found.type())));
    }
    return value instanceof String
        ? Optional.of(InferredType.of(ColumnType.STRING))
        : Optional.empty();
  }

  /** The type of text that may spell a list. */
  static InferredType typeOfList(String text) {
    return list(text).flatMap(JsonValues::typeOf).orElse(InferredType.of(ColumnType.STRING));
  }

  static Optional<Object> list(String text) {
    try (JsonParser parser = LISTS.createParser(text)) {
      Object list = parser.nextToken() == JsonToken.START_ARRAY ? read(parser) : null;
      return list != null && parser.nextToken() == null ? Optional.of(list) : Optional.empty();
    } catch (IOException e) {
      return Optional.empty(); // The text is in memory, so only its syntax can be at fault.
    }
  }

  private static ColumnType typeOfWord(Literal word) {
    if (word.truth() != null) {
      return ColumnType.BOOLEAN;
    }
    return InferredType.INTEGER.matcher(word.text()).matches()
        ? InferredType.typeOf(new BigDecimal(word.text()))
        : ColumnType.DOUBLE;
  }

  private static @Nullable Object scalar(JsonParser value) throws IOException {
    return switch (value.currentToken()) {
      case VALUE_NULL -> null;
      case VALUE_STRING -> value.getText();
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT, VALUE_TRUE, VALUE_FALSE ->
          new Literal(value.getText());
      default -> new BadValue("holds " + JsonSyntax.describe(value));
    };
  }
}
