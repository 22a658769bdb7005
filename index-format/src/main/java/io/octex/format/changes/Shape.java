package io.octex.format.changes;

import io.octex.format.Manifest;
import io.octex.lattice.column.Column;
import java.util.List;

/** What the rows of an entry or a build look like. */
public record Shape(String label, int dimension, List<Column> columns) {
  static Shape of(Manifest build) {
    return new Shape(build.label(), build.dimension(), build.columns());
  }

  /** Whether the vectors of the two can be compared. */
  boolean sameModel(Shape other) {
    return dimension == other.dimension && label.equals(other.label);
  }
}
