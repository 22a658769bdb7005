package io.octex.files.value;

import io.octex.lattice.column.Conversion;
import io.octex.lattice.data.Limits;
import java.util.Optional;

/**
 * Stands in for a value that cannot be stored, and makes its row bad.
 *
 * @param cause goes on from "column 'price'"
 */
public record BadValue(String cause) {
  private static final BadValue TOO_LARGE = new BadValue("holds " + Conversion.TOO_LARGE);

  /** Lets a reader refuse a string before it copies it. */
  public static Optional<Object> ofString(long bytes) {
    return bytes > Limits.MAX_VALUE_BYTES ? Optional.of(TOO_LARGE) : Optional.empty();
  }

  /** Lets a reader refuse a list, or stop gathering one that will be refused. */
  public static Optional<Object> ofList(long elements) {
    return ofString(elements * Long.BYTES);
  }
}
