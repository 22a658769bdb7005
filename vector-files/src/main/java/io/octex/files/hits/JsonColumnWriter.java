package io.octex.files.hits;

import com.fasterxml.jackson.core.JsonGenerator;
import io.octex.lattice.column.Values;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Objects;

/**
 * Writes a column's values as JSON, with all their digits. Dates and times become ISO 8601 strings.
 * JSON has no number for NaN or an infinity, so those become strings too.
 */
final class JsonColumnWriter {
  private JsonColumnWriter() {}

  /** Writes the values from {@code first} up to {@code end} as an array. */
  static void writeArray(JsonGenerator json, Values values, int first, int end) throws IOException {
    json.writeStartArray();
    for (int i = first; i < end; i++) {
      if (values.isNull(i)) {
        json.writeNull();
      } else {
        write(json, values, i);
      }
    }
    json.writeEndArray();
  }

  private static void write(JsonGenerator json, Values values, int index) throws IOException {
    switch (values.type().kind()) {
      case BOOLEAN -> json.writeBoolean(values.bool(index));
      case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32 ->
          json.writeNumber(values.number(index));
      case UINT64 -> json.writeNumber(Long.toUnsignedString(values.number(index)));
      case FLOAT -> json.writeNumber((float) values.real(index));
      case DOUBLE -> json.writeNumber(values.real(index));
      case DECIMAL -> json.writeNumber(values.decimal(index).toPlainString());
      case STRING -> json.writeString(values.text(index));
      case DATE, TIMESTAMP -> json.writeString(String.valueOf(values.get(index)));
      // A LocalDateTime's own text leaves out seconds that are zero, which many parsers refuse.
      case TIMESTAMP_NTZ ->
          json.writeString(
              DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                  (LocalDateTime) Objects.requireNonNull(values.get(index))));
      case LIST -> writeArray(json, values.elements(), values.start(index), values.end(index));
    }
  }
}
