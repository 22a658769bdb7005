package io.octex.files.row;

import io.octex.files.io.Location;
import java.io.Serializable;

/**
 * A row that cannot be indexed or searched for.
 *
 * @param row how the user finds it: "id 77", or "row 12" where it has no id
 */
public record BadRow(String file, String row, String cause) implements Serializable {
  /** One line for the user. */
  public String message() {
    return Location.oneLine(file + ", " + row + ": " + cause);
  }
}
