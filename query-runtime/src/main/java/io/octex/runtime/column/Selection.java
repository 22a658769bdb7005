package io.octex.runtime.column;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.InvalidInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The columns that a search returns with its hits. */
public final class Selection {
  private final Map<Column, List<StoredColumn>> columns = new LinkedHashMap<>();

  public Selection(ColumnTable table, List<String> names) {
    for (String name : names) {
      Column column =
          table
              .find(name)
              .orElseThrow(() -> new InvalidInputException("cannot select " + table.unknown(name)));
      if (columns.put(column, table.parts(column)) != null) {
        throw new InvalidInputException("column '" + Excerpt.of(name) + "' is selected twice");
      }
    }
  }

  /** The heap that {@link #read} would take. */
  public long bytes(short[] segments, int[] positions) {
    long bytes = 0;
    for (List<StoredColumn> parts : columns.values()) {
      for (int hit = 0; hit < positions.length; hit++) {
        bytes += parts.get(segments[hit]).bytes(positions[hit]);
      }
    }
    return bytes;
  }

  /** Copies the values of some hits to the heap. */
  public ColumnBlock read(short[] segments, int[] positions) {
    ColumnBlock block = new ColumnBlock(List.copyOf(columns.keySet()));
    columns.forEach(
        (column, parts) -> {
          Values values = block.values(column.name());
          for (int hit = 0; hit < positions.length; hit++) {
            parts.get(segments[hit]).read(positions[hit], values);
          }
        });
    return block;
  }
}
