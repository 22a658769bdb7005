package io.octex.files.spi;

import io.octex.files.io.OpenFile;
import io.octex.files.row.Row;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;

/** The consecutive rows of a file that one task reads. */
public record Piece(long rows, Source source) implements Serializable {
  /** How many vectors are sampled to find a file's dimension. */
  private static final int SAMPLED_VECTORS = 100;

  /** Opens a cursor on the piece's rows. It is serialized and sent to the task that reads them. */
  public interface Source extends Serializable {
    Cursor open(OpenFile file) throws IOException;
  }

  public interface Cursor {
    /** Fills a cleared row. Called at most once for each row of the piece. */
    void next(Row row) throws IOException;
  }

  /** The same rows, with a second source that fills in more of each. */
  public Piece with(Source more) {
    return new Piece(
        rows,
        file -> {
          Cursor first = source.open(file);
          Cursor second = more.open(file);
          return row -> {
            first.next(row);
            second.next(row);
          };
        });
  }

  /**
   * The dimension of a file that does not state one: the commonest length among its first vectors,
   * since the very first may be a bad row.
   */
  public static OptionalInt commonestLength(OpenFile file, List<Piece> pieces) throws IOException {
    Map<Integer, Integer> counts = new TreeMap<>(Comparator.reverseOrder());
    Row row = new Row();
    int sampled = 0;
    for (int i = 0; i < pieces.size() && sampled < SAMPLED_VECTORS; i++) {
      try (OpenFile reading = file.reopen()) {
        Cursor cursor = pieces.get(i).source().open(reading);
        for (long left = pieces.get(i).rows(); left > 0 && sampled < SAMPLED_VECTORS; left--) {
          row.clear();
          cursor.next(row);
          if (row.length() > 0) {
            counts.merge(row.length(), 1, Integer::sum);
            sampled++;
          }
        }
      }
    }
    // A tie goes to the longer length, since vectors are more often cut than extended.
    return counts.isEmpty()
        ? OptionalInt.empty()
        : OptionalInt.of(Collections.max(counts.entrySet(), Map.Entry.comparingByValue()).getKey());
  }
}
