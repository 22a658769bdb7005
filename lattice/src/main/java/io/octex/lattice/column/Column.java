package io.octex.lattice.column;

import java.io.Serializable;

/** The name and type of a value that is stored with each id. */
public record Column(String name, ColumnType type) implements Serializable {
  /** Such as {@code price decimal(10,2)}. */
  @Override
  public String toString() {
    return name + " " + type;
  }
}
