package io.octex.lattice.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.lattice.data.Hashes;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Several columns' values for the same run of ids. It grows with them. */
public final class ColumnBlock implements ColumnSource, Serializable {
  private static final long serialVersionUID = 1;

  /** For any number of ids that have no columns. */
  public static final ColumnBlock NONE = new ColumnBlock(List.of());

  @SuppressWarnings("serial") // List.copyOf gives a serializable list.
  private final List<Column> columns;

  private final Values[] values;
  private final long[] nameHashes;

  /** Starts empty. */
  public ColumnBlock(List<Column> columns) {
    this(columns, columns.stream().map(column -> new Values(column.type())).toList());
  }

  /** Keeps the given values, one run for each column. */
  public ColumnBlock(List<Column> columns, List<Values> values) {
    if (!columns.stream()
            .map(Column::type)
            .toList()
            .equals(values.stream().map(Values::type).toList())
        || values.stream().anyMatch(run -> run.size() != values.get(0).size())) {
      throw new IllegalArgumentException("the values are not runs of one length of " + columns);
    }
    this.columns = List.copyOf(columns);
    this.values = values.toArray(Values[]::new);
    nameHashes =
        columns.stream()
            .mapToLong(column -> ValueHash.bytes(0, ByteBuffer.wrap(column.name().getBytes(UTF_8))))
            .toArray();
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public Iterable<Values> blocks(int column) {
    return List.of(values[column]);
  }

  public Values values(int column) {
    return values[column];
  }

  public Values values(String name) {
    return find(name)
        .orElseThrow(
            () -> new IllegalArgumentException("there is no column " + name + " among " + columns));
  }

  /** The values of the column that has this name in any letter case. The exact spelling wins. */
  public Optional<Values> find(String name) {
    return IntStream.range(0, values.length)
        .filter(i -> columns.get(i).name().equalsIgnoreCase(name))
        .boxed()
        .max(Comparator.comparing(i -> columns.get(i).name().equals(name)))
        .map(i -> values[i]);
  }

  /** The values of each column by its name, in their order. */
  public Map<String, Values> byName() {
    Map<String, Values> named = new LinkedHashMap<>();
    for (int i = 0; i < values.length; i++) {
      named.put(columns.get(i).name(), values[i]);
    }
    return Collections.unmodifiableMap(named);
  }

  /** Appends the values of one id of another block with the same columns. */
  public void add(ColumnBlock source, int index) {
    for (int i = 0; i < values.length; i++) {
      values[i].add(source.values[i], index);
    }
  }

  /** Appends all of another block with the same columns. */
  public void addAll(ColumnBlock source) {
    for (int i = 0; i < values.length; i++) {
      values[i].addAll(source.values[i]);
    }
  }

  /** A copy of the values at these indexes, in their order. */
  public ColumnBlock select(int[] indexes) {
    ColumnBlock selected = new ColumnBlock(columns);
    for (int index : indexes) {
      selected.add(this, index);
    }
    return selected;
  }

  /** About how much memory the values of one id take. */
  public long bytes(int index) {
    long bytes = 0;
    for (Values column : values) {
      bytes += column.bytes(index);
    }
    return bytes;
  }

  /** About how much memory all values take. */
  public long bytes() {
    long bytes = 0;
    for (Values column : values) {
      bytes += column.bytes();
    }
    return bytes;
  }

  /**
   * Hashes the values of one id with their columns' names. It depends neither on the columns' order
   * nor on their {@linkplain Values#hash types}. A null counts as a missing column, so the hash of
   * no values is 0.
   */
  public long hash(int index) {
    long sum = 0;
    for (int i = 0; i < values.length; i++) {
      if (!values[i].isNull(index)) {
        sum += Hashes.mix(nameHashes[i] ^ values[i].hash(index));
      }
    }
    return sum;
  }
}
