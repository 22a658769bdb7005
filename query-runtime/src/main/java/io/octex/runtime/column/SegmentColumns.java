package io.octex.runtime.column;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.filter.RankedColumn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
  private final Map<Column, StoredColumn> columns;

  /** From the least recently used. Each takes as much memory as a column's ranks. */
  private final Map<ColumnPair, RankedColumn> pairs =
      Collections.synchronizedMap(new LinkedHashMap<>(16, 0.75f, true));

  private SegmentColumns(@Nullable ScratchFile file, Map<Column, StoredColumn> columns) {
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
      Map<Column, StoredColumn> stored = new HashMap<>();
      for (Column column : columns) {
        stored.put(column, copy(column, positions, reader, new Cells(file)));
      }
      file.map();
      return new SegmentColumns(file, stored);
    } catch (IOException | RuntimeException | Error e) {
      file.close();
      throw e;
    }
  }

  public StoredColumn get(Column column) {
    StoredColumn stored = columns.get(column);
    if (stored == null) {
      throw new InvalidInputException(
          "column '"
              + Excerpt.of(column.name())
              + "' is not among those that the index was opened with");
    }
    return stored;
  }

  /** Compares two columns, unless they are among the last {@link ColumnPair#MOST} pairs. */
  public RankedColumn compare(ColumnPair pair) {
    RankedColumn known = pairs.get(pair);
    if (known != null) {
      return known;
    }
    StoredColumn left = get(pair.left());
    RankedColumn fresh =
        pair.rank(new Cells(Objects.requireNonNull(file)), left, get(pair.right()));
    synchronized (pairs) {
      RankedColumn kept = pairs.computeIfAbsent(pair, key -> fresh);
      if (pairs.size() > ColumnPair.MOST) {
        pairs.remove(pairs.keySet().iterator().next());
      }
      return kept;
    }
  }

  /** The columns that predicates have read. */
  public List<Column> ranked() {
    return columns.keySet().stream().filter(column -> get(column).isRanked()).toList();
  }

  /**
   * Ranks what predicates have read of another segment, as far as this one has the same columns.
   */
  public List<RankedColumn> rankLike(SegmentColumns other) {
    return Stream.concat(
            other.ranked().stream()
                .filter(columns::containsKey)
                .map(column -> get(column).ranking().ranks()),
            Stream.of(other.pairs.keySet().toArray(new ColumnPair[0]))
                .filter(
                    pair -> columns.containsKey(pair.left()) && columns.containsKey(pair.right()))
                .map(this::compare))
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
