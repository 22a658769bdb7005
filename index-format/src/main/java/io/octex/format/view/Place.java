package io.octex.format.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.format.log.Sequences;
import io.octex.format.storage.Checksums;
import java.io.Serializable;
import java.util.Set;
import java.util.TreeSet;

/**
 * How far a reader of one build has come in the log, and which deletes it knows. Readers at equal
 * places have the same upserts and deletes in force, so their answers may be merged.
 *
 * @param seen the sequences that it has seen, as ranges
 * @param settlement the name of the settlement in force; empty if there is none
 * @param deletes a checksum of the names of the deletes in force; empty if there are none
 */
public record Place(String seen, String settlement, String deletes) implements Serializable {
  public static final Place START = new Place("", "", "");

  static Place of(Sequences seen, String settlement, Set<String> deletes) {
    return new Place(
        seen.toString(),
        settlement,
        deletes.isEmpty() ? "" : checksum(String.join(",", new TreeSet<>(deletes))));
  }

  /**
   * Such as {@code 1-57,59}. A checksum of the settlement's name follows a slash, and that of the
   * deletes a plus sign.
   */
  @Override
  public String toString() {
    return (seen.isEmpty() ? "0" : seen)
        + (settlement.isEmpty() ? "" : "/" + checksum(settlement))
        + (deletes.isEmpty() ? "" : "+" + deletes);
  }

  private static String checksum(String text) {
    return Checksums.of(text.getBytes(UTF_8));
  }
}
