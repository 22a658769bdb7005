package io.octex.format.changes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.format.storage.Checksums;
import java.io.Serializable;
import java.util.Comparator;

/**
 * How far a reader of one build has come in the log. Readers at equal places have the same upserts
 * in force, so their answers may be merged. The place of a reader that has seen more is greater.
 *
 * @param count how many sequences it has seen
 * @param seen which those are, as ranges
 * @param settlement the name of the settlement in force; empty if there is none
 */
public record Place(long count, String seen, String settlement)
    implements Comparable<Place>, Serializable {
  /** That of an index that has had no upsert. */
  public static final Place NONE = new Place(0, "", "");

  private static final Comparator<Place> ORDER =
      Comparator.comparingLong(Place::count)
          .thenComparing(Place::seen)
          .thenComparing(Place::settlement);

  @Override
  public int compareTo(Place other) {
    return ORDER.compare(this, other);
  }

  /** Such as {@code 1-57,59}, followed by a checksum of the settlement's name if there is one. */
  @Override
  public String toString() {
    return (seen.isEmpty() ? "0" : seen)
        + (settlement.isEmpty() ? "" : "/" + Checksums.of(settlement.getBytes(UTF_8)));
  }
}
