package io.octex.format.log;

import io.octex.format.Manifest;
import io.octex.lattice.column.Column;
import java.util.List;

/** What the rows of an entry or a build look like. */
public record RowSchema(String label, int dimension, List<Column> columns) {
  public static RowSchema of(Manifest build) {
    return new RowSchema(build.label(), build.dimension(), build.columns());
  }

  /** Whether it has a column of this type and name, in any letter case. */
  public boolean has(Column column) {
    return columns.stream()
        .anyMatch(
            own -> own.name().equalsIgnoreCase(column.name()) && own.type().equals(column.type()));
  }

  /** Whether the vectors of the two can be compared. */
  public boolean sameModel(RowSchema other) {
    return dimension == other.dimension && label.equals(other.label);
  }
}
