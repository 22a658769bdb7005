package io.octex.files.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.octex.files.io.OpenFile;
import io.octex.files.io.TextFiles;
import io.octex.files.row.JsonSyntax;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.util.LineReader;

/** A cursor over the lines of a JSON Lines file that are not blank. */
final class JsonLines implements JsonRecords {
  private static final byte[] BYTE_ORDER_MARK = "\ufeff".getBytes(UTF_8);

  private final OpenFile file;
  private final LineReader reader;
  private final boolean compressed;
  private final Text text = new Text();
  private long offset;
  private long line;
  private int start;
  private boolean terminated;

  /** A compressed file can be read only from its start. */
  JsonLines(OpenFile file, Position from) throws IOException {
    this.file = file;
    this.offset = from.offset();
    this.line = from.lines();
    this.compressed = TextFiles.compression(file.location()).isPresent();
    this.reader =
        file.own(new LineReader(TextFiles.bytesFrom(file, offset), TextFiles.BUFFER_BYTES));
  }

  @Override
  public boolean advance() throws IOException {
    while (true) {
      int consumed = reader.readLine(text, JsonSyntax.MAX_LINE_BYTES, JsonSyntax.MAX_LINE_BYTES);
      if (consumed == 0) {
        return false;
      }
      offset += consumed;
      line++;
      if (consumed >= JsonSyntax.MAX_LINE_BYTES) {
        throw file.invalid(
            "line "
                + line
                + " is longer than "
                + JsonSyntax.MAX_LINE_BYTES
                + " bytes; save one JSON object on each line");
      }
      terminated = consumed > text.getLength();
      start = indentation();
      if (start < text.getLength()) {
        return true;
      }
    }
  }

  /** Any line may have a byte order mark, since files are joined with cat. */
  private int indentation() {
    byte[] bytes = text.getBytes();
    int mark = BYTE_ORDER_MARK.length;
    int index =
        text.getLength() >= mark && Arrays.equals(bytes, 0, mark, BYTE_ORDER_MARK, 0, mark)
            ? mark
            : 0;
    while (index < text.getLength() && (bytes[index] == ' ' || bytes[index] == '\t')) {
      index++;
    }
    return index;
  }

  @Override
  public Optional<Position> nextPosition() {
    return compressed ? Optional.empty() : Optional.of(new Position(offset, line));
  }

  @Override
  public long line() {
    return line;
  }

  /** Only a file's last line can lack a line break. */
  @Override
  public boolean isCutOff() throws IOException {
    return !terminated && parse((path, value) -> true).isPresent();
  }

  @Override
  public Optional<String> parse(JsonFields.FieldHandler handler) throws IOException {
    try (JsonParser parser =
        JsonSyntax.FACTORY.createParser(text.getBytes(), start, text.getLength() - start)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return Optional.of("the line is not a JSON object");
      }
      return !JsonFields.walk(parser, handler) || parser.nextToken() == null
          ? Optional.empty()
          : Optional.of("the line goes on after its JSON object");
    } catch (JsonProcessingException e) {
      return Optional.of("the line is not valid JSON: " + JsonSyntax.problem(e));
    }
  }
}
