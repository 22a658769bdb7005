package io.octex.runtime.column;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.InvalidInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of one segment, which owns their scratch file. Safe for many threads. */
public final class SegmentColumns implements AutoCloseable {
  public static final SegmentColumns NONE = new SegmentColumns(null, Map.of());

  /** Hands over a column's values, block by block in the order of the positions. */
  public interface Reader {
    void read(Column column, Consumer<Values> blocks) throws IOException;
  }

  private final @Nullable ScratchFile file;
  private final Map<String, StoredColumn> columns;

  private SegmentColumns(@Nullable ScratchFile file, Map<String, StoredColumn> columns) {
    this.file = file;
    this.columns = columns;
  }

  /** Copies the values, so that they outlive the files that they came from. */
  public static SegmentColumns load(List<Column> columns, int positions, Reader reader)
      throws IOException {
    return columns.isEmpty() ? NONE : load(columns, positions, reader, new ScratchFile());
  }

  static SegmentColumns load(List<Column> columns, int positions, Reader reader, ScratchFile file)
      throws IOException {
    try {
      Map<String, StoredColumn> stored = new HashMap<>();
      for (Column column : columns) {
        stored.put(column.name(), copy(column, positions, reader, new Cells(file)));
      }
      file.map();
      return new SegmentColumns(file, stored);
    } catch (IOException | RuntimeException | Error e) {
      file.close();
      throw e;
    }
  }

  public StoredColumn get(Column column) {
    StoredColumn stored = columns.get(column.name());
    if (stored == null) {
      throw new InvalidInputException(
          "column '"
              + Excerpt.of(column.name())
              + "' is not among those that the index was opened with");
    }
    return stored;
  }

  /** The names of the columns that predicates have read. */
  public Stream<String> ranked() {
    return columns.keySet().stream().filter(name -> columns.get(name).isRanked());
  }

  /** Ranks those of these columns that it has. */
  public List<Ranking> rank(Set<String> names) {
    return names.stream()
        .map(columns::get)
        .filter(Objects::nonNull)
        .map(StoredColumn::ranking)
        .toList();
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }

  private static StoredColumn copy(Column column, int positions, Reader reader, Cells cells)
      throws IOException {
    long firstCell = cells.file().reserve((long) positions * Cells.BYTES);
    long[] copied = {0};
    try {
      reader.read(
          column,
          block -> {
            try {
              cells.write(block, firstCell + copied[0] * Cells.BYTES);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
            copied[0] += block.size();
          });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    if (copied[0] != positions) {
      throw new IOException(
          "column " + column.name() + " has " + copied[0] + " values for " + positions + " ids");
    }
    return new StoredColumn(cells, column.type(), firstCell, positions);
  }
}
