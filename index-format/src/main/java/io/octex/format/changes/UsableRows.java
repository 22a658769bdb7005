package io.octex.format.changes;

import io.octex.format.Manifest;
import io.octex.format.history.Version;
import io.octex.format.tables.RowsFile;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.Conversion;
import io.octex.lattice.column.Values;
import io.octex.lattice.model.VectorFormat;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * An entry's rows, with the id type and the columns of a build that may be later than the entry.
 *
 * @param unsearchable the rows whose vectors that build cannot search, such as zero under cosine
 */
record UsableRows(Rows rows, BitSet unsearchable) {
  /** Reads the entries with these names. */
  static Map<String, UsableRows> read(ChangeLog log, Set<String> names, Version version)
      throws IOException {
    Map<String, UsableRows> usable = new HashMap<>();
    if (!names.isEmpty()) {
      VectorFormat format = version.files().readModel(version.manifest()).format();
      List<Entry> entries = log.entries().stream().filter(e -> names.contains(e.name())).toList();
      Map<String, RowsFile.Table> tables = log.files().readRows(entries);
      for (Entry entry : entries) {
        RowsFile.Table table = Objects.requireNonNull(tables.get(entry.name()));
        usable.put(entry.name(), of(log.changesOf(entry), table, version.manifest(), format));
      }
    }
    return usable;
  }

  private static UsableRows of(
      List<Change> changes, RowsFile.Table table, Manifest build, VectorFormat format) {
    Target target = Target.of(build);
    // A row whose id does not fit is never in force, and keeps its place under a stand-in.
    List<String> ids =
        changes.stream().filter(Change::hasRow).map(c -> target.canUse(c) ? c.id() : "0").toList();
    List<Values> columns =
        build.columns().stream().map(column -> fit(table.columns(), column, ids.size())).toList();
    Rows rows =
        new Rows(target.ids(ids), table.vectors(), new ColumnBlock(build.columns(), columns));
    BitSet unsearchable = new BitSet();
    for (int row = 0; row < rows.size(); row++) {
      unsearchable.set(row, format.queryFault(rows.vector(row)).isPresent());
    }
    return new UsableRows(rows, unsearchable);
  }

  /** A value is null if the entry lacks the column, or if the column's new type cannot hold it. */
  private static Values fit(ColumnBlock stored, Column wanted, int rows) {
    if (stored.columns().contains(wanted)) {
      return stored.values(wanted.name());
    }
    boolean named = stored.columns().stream().anyMatch(c -> c.name().equals(wanted.name()));
    Values fitted = new Values(wanted.type());
    for (int row = 0; row < rows; row++) {
      try {
        fitted.add(named ? stored.values(wanted.name()).get(row) : null);
      } catch (Conversion.Misfit e) {
        fitted.addNull();
      }
    }
    return fitted;
  }
}
