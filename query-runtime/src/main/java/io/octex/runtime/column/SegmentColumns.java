package io.octex.runtime.column;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.filter.RankedColumn;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of one segment, which owns their scratch file. Safe for many threads. */
public final class SegmentColumns implements AutoCloseable {

  /** Copies values into a scratch file, so that they outlive the files that they came from. */
  public static final class Writer implements AutoCloseable {
    private final Map<Column, Long> firstCells = new HashMap<>();
    private final Map<Column, Integer> counts = new HashMap<>();
    private @Nullable ScratchFile file;

    /** Has room for so many values of each column. */
    public Writer(List<Column> columns, int capacity) throws IOException {
      this(columns, capacity, columns.isEmpty() ? null : new ScratchFile());
    }

    Writer(List<Column> columns, int capacity, @Nullable ScratchFile file) {
      this.file = file;
      columns.forEach(
          column -> firstCells.put(column, cells().file().reserve((long) capacity * Cells.BYTES)));
    }

    public void append(Column column, Values block) {
      int before = counts.merge(column, block.size(), Integer::sum) - block.size();
      cells()
          .write(
              block, Objects.requireNonNull(firstCells.get(column)) + (long) before * Cells.BYTES);
    }

    /**
     * Hands the file over to the result.
     *
     * @param order for each position, the number of its value; null if they came in that order
     */
    public SegmentColumns finish(int positions, int @Nullable [] order) throws IOException {
      Map<Column, StoredColumn> stored = new HashMap<>();
      for (Map.Entry<Column, Long> first : firstCells.entrySet()) {
        Column column = first.getKey();
        int count = counts.getOrDefault(column, 0);
        if (count != positions) {
          throw new IOException(
              "column " + column.name() + " has " + count + " values for " + positions + " ids");
        }
        stored.put(
            column, new StoredColumn(cells(), column.type(), first.getValue(), positions, order));
      }
      if (file != null) {
        file.map();
      }
      SegmentColumns columns = new SegmentColumns(file, stored);
      file = null;
      return columns;
    }

    @Override
    public void close() {
      if (file != null) {
        file.close();
      }
    }

    private Cells cells() {
      return new Cells(Objects.requireNonNull(file));
    }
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
}
