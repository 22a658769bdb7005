package io.octex.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.math.BigInteger;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;

/**
 * Reads lists of ids to allow, deny or delete. An id that was misread would match nothing and go
 * unnoticed, so whatever is in doubt is refused.
 */
public final class IdFiles {
  private static final Pattern INTEGER = Pattern.compile("[+-]?[0-9]{1,100}");
  private static final Pattern PADDED_OR_QUOTED = Pattern.compile("(?s)\\h.*|.*\\h|\".*\"|'.*'");
  private static final Pattern CONTROL = Pattern.compile("\\p{Cntrl}");
  private static final Pattern CSV_SYNTAX = Pattern.compile("[,;\"]");

  private final Ids ids;
  private final RowId id = new RowId();

  private IdFiles(IdType type) {
    this.ids = new Ids(type);
  }

  /**
   * The ids in file order, repeats included. There may be none.
   *
   * @param location UTF-8 text with one id a line, or Parquet; a file, a folder or a glob
   * @param type the type of the index's ids
   * @throws InvalidInputException if an entry cannot be such an id
   */
  public static Ids read(String location, IdType type, Configuration hadoop) throws IOException {
    IdFiles list = new IdFiles(type);
    for (DataFile file : FileListing.list(Location.parse(location, hadoop), hadoop)) {
      Optional<Format> format = Formats.find(file.location());
      if (format.isEmpty()) {
        OpenFile.read(file, "text", hadoop, list::addText);
      } else if (format.get() instanceof ParquetFormat parquet) {
        OpenFile.read(file, parquet.title(), hadoop, list::addParquet);
      } else {
        throw file.location().invalid("a list of ids must be text with one id a line, or Parquet");
      }
    }
    return list.ids;
  }

  private Ids addText(OpenFile file) throws IOException {
    BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(
                new BufferedInputStream(file.bytes(), 1 << 20), UTF_8.newDecoder()));
    boolean csv = file.location().hasExtension(".csv");
    try {
      long number = 1;
      for (String line = lines.readLine(); line != null; line = lines.readLine(), number++) {
        String text = line.startsWith("\ufeff") ? line.substring(1) : line;
        if (!text.isBlank()) {
          parseLine(text, csv);
          add(file, "line", number);
        }
      }
    } catch (CharacterCodingException e) {
      throw file.location().invalid("the file is not UTF-8 text; save it as UTF-8", e);
    }
    return ids;
  }

  private void parseLine(String line, boolean csv) {
    id.clear();
    if (ids.type() != IdType.STRING) {
      parse(line.strip());
    } else if (CONTROL.matcher(line).find() || (csv && CSV_SYNTAX.matcher(line).find())) {
      id.reject(
          "the line holds a separator, a quote or a control character; give one id a line, in UTF-8");
    } else if (PADDED_OR_QUOTED.matcher(line).matches()) {
      id.reject(
          "the id has spaces or quotes around it; remove them, or use Parquet if they belong to it");
    } else {
      parse(line);
    }
  }

  private Ids addParquet(OpenFile file) throws IOException {
    ParquetMetadata footer = ParquetFooter.read(file);
    MessageType schema = footer.getFileMetaData().getSchema();
    ParquetId column =
        ParquetId.of(schema.getType(ParquetFormat.choice(file, schema).listedIds())).orElseThrow();
    Row row = new Row();
    long number = 0;
    for (Piece piece : ParquetFormat.pieces(file, footer, List.of(column))) {
      try (OpenFile reading = file.again()) {
        Piece.Cursor cursor = piece.source().open(reading);
        for (long left = piece.rows(); left > 0; left--) {
          row.clear();
          cursor.next(row);
          id.clear();
          String fault = row.id().fault();
          if (fault == null) {
            parse(row.id().text(column.kind().type()));
          } else {
            id.reject(fault);
          }
          add(file, "row", number++);
        }
      }
    }
    return ids;
  }

  private void parse(String text) {
    if (ids.type() == IdType.STRING) {
      id.set(text);
    } else if (INTEGER.matcher(text).matches()) {
      id.set(new BigInteger(text), ids.type());
    } else {
      id.reject(
          String.format(
              "'%.50s' is not written as an integer, and the index has integer ids", text));
    }
  }

  private void add(OpenFile file, String unit, long number) {
    String fault = id.fault();
    if (fault != null) {
      throw new InvalidInputException(
          new BadRow(file.location().toString(), unit + " " + number, fault).message());
    }
    id.addTo(ids);
  }
}
