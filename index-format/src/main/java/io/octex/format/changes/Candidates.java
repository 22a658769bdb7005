package io.octex.format.changes;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The changes that a build must compare with its input, in the order in which {@code check} numbers
 * them.
 */
record Candidates(List<Change> changes, InputCheck check) {
  private record Hashed(Change change, long id, long row, int columns) {}

  /** A row is hashed by the columns that the input has too. */
  static Candidates hash(EntryFiles files, List<Change> changes, Target target) throws IOException {
    List<String> inInput = target.shape().columns().stream().map(Column::name).toList();
    List<List<String>> columnSets = new ArrayList<>();
    List<Hashed> all = new ArrayList<>();
    for (Change change : changes) {
      if (!change.hasRow()) {
        all.add(new Hashed(change, target.idOf(change).hash(0), 0, InputCheck.NO_ROW));
      }
    }
    files.readRows(
        changes.stream(),
        (group, rows) -> {
          ColumnBlock shared = InputCheck.only(inInput, rows.columns());
          List<String> names = shared.columns().stream().map(Column::name).toList();
          if (!columnSets.contains(names)) {
            columnSets.add(names);
          }
          Ids ids = rows.ids().as(target.idType());
          for (int i = 0; i < group.size(); i++) {
            long hash = InputCheck.hash(rows.vector(i), shared, i);
            all.add(new Hashed(group.get(i), ids.hash(i), hash, columnSets.indexOf(names)));
          }
        });
    all.sort(Comparator.comparingLong(Hashed::id));
    return new Candidates(
        all.stream().map(Hashed::change).toList(),
        new InputCheck(
            all.stream().mapToLong(Hashed::id).toArray(),
            all.stream().mapToLong(Hashed::row).toArray(),
            all.stream().mapToInt(Hashed::columns).toArray(),
            columnSets.stream().map(set -> set.toArray(String[]::new)).toArray(String[][]::new)));
  }

  /** Those that the input agrees with: it has the same row or, for a delete, none. */
  BitSet agreed(List<int[]> findings) {
    BitSet agreed = new BitSet();
    IntStream.range(0, changes.size()).filter(i -> !changes.get(i).hasRow()).forEach(agreed::set);
    findings.stream().flatMapToInt(Arrays::stream).filter(found -> found >= 0).forEach(agreed::set);
    // An id that the input repeats with another row is not in the build.
    findings.stream()
        .flatMapToInt(Arrays::stream)
        .filter(found -> found < 0)
        .forEach(found -> agreed.clear(~found));
    return agreed;
  }
}
