package io.octex.files.formats.json;

import io.octex.files.io.OpenFile;
import io.octex.files.row.IdKind;
import io.octex.files.spi.ReadSizes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The pass over a JSON file that counts its rows and infers the types of its ids and columns. */
final class JsonScan {
  /** The rows of one piece. */
  record Run(JsonRecords.Position start, long rows) {}

  private final OpenFile file;
  private final @Nullable List<String> idPath;
  private final JsonRecords records;
  private final JsonColumns columns;
  private @Nullable IdKind ids;

  JsonScan(OpenFile file, @Nullable List<String> idPath, JsonColumns columns) throws IOException {
    this.columns = columns;
    this.file = file;
    this.idPath = idPath;
    this.records = JsonRecords.open(file, JsonRecords.Position.START);
  }

  List<Run> run() throws IOException {
    long pieceBytes = ReadSizes.pieceBytes(file.length());
    List<Run> runs = new ArrayList<>();
    JsonRecords.Position start = JsonRecords.Position.START;
    long rows = 0;
    while (records.advance()) {
      checkRow();
      rows++;
      Optional<JsonRecords.Position> next = records.nextPosition();
      if (next.isPresent() && next.get().offset() - start.offset() >= pieceBytes) {
        runs.add(new Run(start, rows));
        start = next.get();
        rows = 0;
      }
    }
    if (rows > 0) {
      runs.add(new Run(start, rows));
    }
    return runs;
  }

  /** Known once the scan has run. */
  IdKind ids() {
    return idPath == null ? IdKind.POSITIONS : ids == null ? IdKind.NATURAL : ids;
  }

  /** A broken line is a bad row, unless the file ends in the middle of it. */
  private void checkRow() throws IOException {
    if (records.isCutOff()) {
      throw file.invalid(
          "the file is cut off: its last line, " + records.line() + ", is not a whole JSON object");
    }
    if (idPath != null || !columns.isEmpty()) {
      records.parse(
          (path, value) -> {
            boolean found = path.equals(idPath);
            if (found) {
              JsonRow.kindOfId(value).ifPresent(this::observe);
            }
            columns.observe(path, value, records.line());
            return !found || !columns.isEmpty();
          });
    }
  }

  private void observe(IdKind kind) {
    IdKind earlier = ids == null ? kind : ids;
    ids =
        earlier
            .join(kind)
            .orElseThrow(
                () ->
                    file.invalid(
                        "line "
                            + records.line()
                            + " mixes "
                            + kind
                            + " with the "
                            + earlier
                            + " before it; write all ids as strings"));
  }
}
