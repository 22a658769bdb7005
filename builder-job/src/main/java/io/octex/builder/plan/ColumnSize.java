package io.octex.builder.plan;

import io.octex.lattice.column.Column;
import java.io.Serializable;

/**
 * The size of one column of an input.
 *
 * @param heap what its values take in a task's memory, and about what they take in the shuffle
 */
public record ColumnSize(Column column, long rows, long heap) implements Serializable {
  /**
   * About what its files take. In memory every value has eight bytes, beside what a string or a
   * list holds.
   */
  public long stored() {
    int bits =
        switch (column.type().kind()) {
          case BOOLEAN -> 1;
          case FLOAT, DATE, STRING, LIST -> Integer.SIZE;
          default -> column.type().isInteger() ? column.type().bits() : Long.SIZE;
        };
    // One more bit says whether a value is null.
    return heap - rows * Long.BYTES + rows * (bits + 1) / Byte.SIZE;
  }
}
