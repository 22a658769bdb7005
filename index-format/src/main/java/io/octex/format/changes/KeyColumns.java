package io.octex.format.changes;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Values;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The columns of an entry's file of keys. */
final class KeyColumns {
  static final List<Column> ALL =
      List.of(
          new Column("id", ColumnType.STRING),
          new Column("sequence", ColumnType.INT64),
          new Column("time", ColumnType.timestamp(true, false)),
          new Column("overrides", ColumnType.list(ColumnType.STRING)),
          new Column("has_row", ColumnType.BOOLEAN));

  private KeyColumns() {}

  static void add(
      ColumnBlock keys,
      String id,
      long sequence,
      Instant time,
      List<String> overrides,
      boolean hasRow) {
    keys.values(0).addText(id);
    keys.values(1).addNumber(sequence);
    keys.values(2).addNumber(1000 * time.toEpochMilli());
    overrides.forEach(keys.values(3).elements()::addText);
    keys.values(3).endList();
    keys.values(4).addBool(hasRow);
  }

  static List<Change> changes(ColumnBlock keys, Entry entry) {
    List<Change> changes = new ArrayList<>();
    Values overrides = keys.values(3);
    int rows = 0;
    for (int i = 0; i < overrides.size(); i++) {
      changes.add(
          new Change(
              keys.values(0).text(i),
              keys.values(1).number(i),
              Instant.ofEpochMilli(keys.values(2).number(i) / 1000),
              texts(overrides.elements(), overrides.start(i), overrides.end(i)),
              entry,
              keys.values(4).bool(i) ? rows++ : Change.NO_ROW));
    }
    return changes;
  }

  private static List<String> texts(Values values, int first, int end) {
    return first == end ? List.of() : IntStream.range(first, end).mapToObj(values::text).toList();
  }
}
