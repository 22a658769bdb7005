package io.octex.builder.shuffle;

import io.octex.files.row.BadRow;
import io.octex.lattice.data.Ids;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The ids that an input holds more than once. Where all of an id's rows have the same vector and
 * columns, one stays. Where they differ, nothing says which is right, so none does.
 *
 * @param keepsOne for each such id, whether one of its rows stays
 * @param skipped the rows that do not stay
 */
public record DuplicateIds(Map<String, Boolean> keepsOne, List<BadRow> skipped)
    implements Serializable {
  private record Sighting(String file, long fingerprint) {}

  /** Looks among ids that come with all their rows, until more than {@code limit} rows are bad. */
  static DuplicateIds find(ReceivedIds received, int limit, boolean columns) {
    Ids ids = received.ids();
    long[] suspects = repeatedHashes(ids);
    Map<String, List<Sighting>> sightings = new TreeMap<>();
    for (int row = 0; row < ids.size() && suspects.length > 0; row++) {
      if (Arrays.binarySearch(suspects, ids.hash(row)) >= 0) {
        sightings
            .computeIfAbsent(ids.text(row), id -> new ArrayList<>())
            .add(new Sighting(received.file(row), received.fingerprint(row)));
      }
    }
    DuplicateIds duplicates = merge(List.of());
    String difference = " with another vector" + (columns ? " or other columns" : "");
    sightings.forEach((id, seen) -> duplicates.add(id, seen, limit, difference));
    return duplicates;
  }

  static DuplicateIds merge(List<DuplicateIds> all) {
    DuplicateIds merged = new DuplicateIds(new HashMap<>(), new ArrayList<>());
    for (DuplicateIds each : all) {
      merged.keepsOne.putAll(each.keepsOne);
      merged.skipped.addAll(each.skipped);
    }
    return merged;
  }

  /** Whether a row stays. {@code met} holds the repeated ids that the caller has met before. */
  boolean admits(Ids ids, int row, Set<String> met) {
    Boolean keeps = keepsOne.isEmpty() ? null : keepsOne.get(ids.text(row));
    return keeps == null || (keeps && met.add(ids.text(row)));
  }

  private void add(String id, List<Sighting> seen, int limit, String difference) {
    if (seen.size() == 1 || skipped.size() > limit) {
      return;
    }
    seen.sort(Comparator.comparing(Sighting::file));
    boolean same = seen.stream().allMatch(each -> each.fingerprint() == seen.get(0).fingerprint());
    keepsOne.put(id, same);
    for (int i = same ? 1 : 0; i < seen.size() && skipped.size() <= limit; i++) {
      String file = seen.get(i).file();
      String other = seen.get(i == 0 ? 1 : 0).file();
      String cause =
          "the id is repeated"
              + (same ? "" : difference)
              + (other.equals(file) ? "" : ", also in " + other);
      skipped.add(new BadRow(file, "id " + id, cause));
    }
  }

  /** Sorted. Two strings may share a hash, so these are only suspects. */
  private static long[] repeatedHashes(Ids ids) {
    long[] hashes = IntStream.range(0, ids.size()).mapToLong(ids::hash).sorted().toArray();
    return IntStream.range(1, hashes.length)
        .filter(i -> hashes[i] == hashes[i - 1] && (i == 1 || hashes[i] != hashes[i - 2]))
        .mapToLong(i -> hashes[i])
        .toArray();
  }
}
