package io.octex.builder.stage;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.octex.files.row.BadRow;
import io.octex.format.tables.BuildFiles;
import java.io.IOException;
import java.util.List;

/** Writes the rows that a build skipped as JSON Lines, each with its file, row and cause. */
final class SkippedRows {
  private SkippedRows() {}

  static void write(BuildFiles files, List<BadRow> rows) throws IOException {
    ObjectMapper json = new ObjectMapper();
    files
        .storage()
        .write(
            files.skippedPath(),
            out -> {
              for (BadRow row : rows) {
                out.write(json.writeValueAsBytes(row));
                out.write('\n');
              }
            });
  }
}
