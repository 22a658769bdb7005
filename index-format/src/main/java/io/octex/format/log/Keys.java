package io.octex.format.log;

import io.octex.format.tables.RowsFile;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.IdTable;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The changes of one entry without their rows, in about 22 bytes each beside a string id. */
public final class Keys {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("id", ColumnType.STRING),
          new Column("sequence", ColumnType.INT64),
          new Column("time", ColumnType.timestamp(true, false)),
          new Column("overrides", ColumnType.list(ColumnType.STRING)),
          new Column("has_row", ColumnType.BOOLEAN));

  /** What the changes of one upsert mostly share. */
  public record Stamp(long sequence, Instant time, List<String> overrides) {}

  private final Entry entry;
  private final Ids ids;
  private final List<Stamp> stamps = new ArrayList<>();
  private final int[] rows;
  private final IdTable table;
  private int storedRows;
  private long idBytes;
  private Instant earliest = Instant.MAX;

  /** Reads an entry's file of keys, and keeps the wanted changes. */
  Keys(Entry entry, InputStream in, Predicate<Stamp> wanted) throws IOException {
    this.entry = entry;
    ids = new Ids(entry.idType());
    IntStream.Builder kept = IntStream.builder();
    Map<Stamp, Stamp> distinct = new HashMap<>();
    RowsFile.read(
        in,
        0,
        COLUMNS,
        batch -> {
          for (int i = 0; i < batch.rows(); i++) {
            int row = batch.columns().values(4).bool(i) ? storedRows++ : Change.NO_ROW;
            Stamp stamp = stampAt(batch.columns(), i);
            if (wanted.test(stamp)) {
              add(
                  batch.columns().values(0).text(i),
                  distinct.computeIfAbsent(stamp, first -> first));
              kept.add(row);
            }
          }
        });
    rows = kept.build().toArray();
    table = new IdTable(ids);
  }

  /** An empty file of keys, for {@link #append}. */
  static ColumnBlock newFile() {
    return new ColumnBlock(COLUMNS);
  }

  static void append(ColumnBlock file, String id, Stamp stamp, boolean hasRow) {
    file.values(0).addText(id);
    file.values(1).addNumber(stamp.sequence());
    file.values(2).addNumber(1000 * stamp.time().toEpochMilli());
    stamp.overrides().forEach(file.values(3).elements()::addText);
    file.values(3).endList();
    file.values(4).addBool(hasRow);
  }

  public Entry entry() {
    return entry;
  }

  public Ids ids() {
    return ids;
  }

  public int size() {
    return ids.size();
  }

  public Change get(int index) {
    return new Change(this, index, stamps.get(index), rows[index]);
  }

  public Stream<Change> changes() {
    return IntStream.range(0, size()).mapToObj(this::get);
  }

  /** Adds the changes of one of some ids of this entry's type, given that id's hash. */
  void find(Ids wanted, int index, long hash, List<Change> found) {
    for (int at = table.find(wanted, index, hash); at != IdTable.ABSENT; at = table.next(at)) {
      found.add(get(at));
    }
  }

  /** When the oldest of some changes was made, or {@link Instant#MAX}. */
  public Instant oldestOf(BitSet indexes) {
    Instant oldest = Instant.MAX;
    for (int at = indexes.nextSetBit(0);
        at >= 0 && !oldest.equals(earliest);
        at = indexes.nextSetBit(at + 1)) {
      oldest = stamps.get(at).time().isBefore(oldest) ? stamps.get(at).time() : oldest;
    }
    return oldest;
  }

  /** The mean length of a string id. */
  public double idBytes() {
    return (double) idBytes / Math.max(1, size());
  }

  /** The mean size of a row's column values, as they are stored. */
  public double columnBytes() {
    return (double) entry.rows().bytes() / Math.max(1, storedRows)
        - entry.shape().dimension() * Float.BYTES;
  }

  private void add(String id, Stamp stamp) {
    switch (ids.type()) {
      case INT64 -> ids.add(Long.parseLong(id));
      case UINT64 -> ids.add(Long.parseUnsignedLong(id));
      case STRING -> ids.add(id);
    }
    stamps.add(stamp);
    idBytes += ids.type() == IdType.STRING ? id.getBytes(StandardCharsets.UTF_8).length : 0;
    earliest = stamp.time().isBefore(earliest) ? stamp.time() : earliest;
  }

  private static Stamp stampAt(ColumnBlock file, int index) {
    Values names = file.values(3);
    return new Stamp(
        file.values(1).number(index),
        Instant.ofEpochMilli(file.values(2).number(index) / 1000),
        names.start(index) == names.end(index)
            ? List.of()
            : IntStream.range(names.start(index), names.end(index))
                .mapToObj(names.elements()::text)
                .toList());
  }
}
