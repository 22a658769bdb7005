package io.octex.lattice.testing;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** A column of every type, with the values that are most easily spoilt. */
public final class EveryColumn {
  private EveryColumn() {}

  /** Draws the values, and nulls, for some rows. A column is named for its type. */
  public static ColumnBlock rows(int count, long seed) {
    Random random = new Random(seed);
    List<Column> columns = new ArrayList<>();
    List<Values> drawn = new ArrayList<>();
    for (Values edges : edges()) {
      Values values = new Values(edges.type());
      random.ints(count, 0, edges.size()).forEach(index -> values.add(edges, index));
      columns.add(
          new Column(
              edges.type().toString().replaceAll("[(,<]", "_").replaceAll("[)>]", ""),
              edges.type()));
      drawn.add(values);
    }
    return new ColumnBlock(columns, drawn);
  }

  /** For each type a null, and then distinct values in rising order. */
  public static List<Values> edges() {
    BigInteger greatest = new BigInteger("18446744073709551615");
    String nines = "9".repeat(28) + "." + "9".repeat(10);
    return List.of(
        of(ColumnType.BOOLEAN, false, true),
        of(ColumnType.INT8, -128, 0, 127),
        of(ColumnType.INT16, -32768, 0, 32767),
        of(ColumnType.INT32, Integer.MIN_VALUE, 0, Integer.MAX_VALUE),
        of(ColumnType.INT64, Long.MIN_VALUE, 0, (1L << 53) + 1, Long.MAX_VALUE),
        of(ColumnType.UINT8, 0, 128, 255),
        of(ColumnType.UINT16, 0, 65535),
        of(ColumnType.UINT32, 0, (1L << 32) - 1),
        of(ColumnType.UINT64, 0, Long.MAX_VALUE, greatest),
        of(ColumnType.FLOAT, Float.NEGATIVE_INFINITY, -0f, Float.MIN_VALUE, 0.1f, Float.NaN),
        of(ColumnType.DOUBLE, -Double.MAX_VALUE, -0.0, 0.1, Double.POSITIVE_INFINITY, Double.NaN),
        of(ColumnType.decimal(10, 2), new BigDecimal("-99999999.99"), 0, new BigDecimal("19.90")),
        of(
            ColumnType.decimal(38, 10),
            new BigDecimal("-" + nines),
            -1,
            greatest,
            new BigDecimal(nines)),
        of(ColumnType.STRING, "", " a,\"b\"\n", "007", "a\0", "null", "é", "\uffee", "😀"),
        of(
            ColumnType.DATE,
            LocalDate.of(1, 1, 1),
            LocalDate.of(1969, 12, 31),
            LocalDate.of(9999, 12, 31)),
        of(
            ColumnType.TIMESTAMP,
            Instant.parse("0001-01-01T00:00:00Z"),
            Instant.parse("1969-12-31T23:59:59.999999Z")),
        of(
            ColumnType.timestamp(true, true),
            Instant.ofEpochSecond(0, Long.MIN_VALUE),
            Instant.parse("2024-02-29T12:00:00.123456789Z")),
        of(
            ColumnType.TIMESTAMP_NTZ,
            LocalDateTime.parse("1500-01-01T00:00"),
            LocalDateTime.parse("2024-03-31T02:30:00.000001")),
        of(ColumnType.timestamp(false, true), LocalDateTime.parse("1969-12-31T23:59:59.999999999")),
        of(
            ColumnType.list(ColumnType.STRING),
            List.of(),
            Arrays.asList(null, ""),
            List.of("a"),
            List.of("a", "a", "é")),
        of(ColumnType.list(ColumnType.INT32), List.of(), Arrays.asList(-1, null), List.of(1, 2, 3)),
        of(ColumnType.list(ColumnType.UINT64), List.of(0), List.of(greatest)));
  }

  private static Values of(ColumnType type, Object... objects) {
    Values values = new Values(type);
    values.addNull();
    Arrays.stream(objects).forEach(values::add);
    return values;
  }
}
