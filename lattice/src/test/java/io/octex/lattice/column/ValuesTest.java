package io.octex.lattice.column;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.lattice.testing.EveryColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ValuesTest {
  static List<Values> edges() {
    return EveryColumn.edges();
  }

  @ParameterizedTest
  @MethodSource("edges")
  void valuesSurviveBoxingAndKeepTheirOrder(Values values) {
    Values copy = Values.of(ColumnType.parse(values.type().toString()), values.asList());

    assertThat(copy.type()).isEqualTo(values.type());
    for (int i = 0; i < values.size(); i++) {
      for (int j = 0; j < values.size(); j++) {
        assertThat(Integer.signum(values.compare(i, copy, j))).isEqualTo(Integer.compare(i, j));
        assertThat(values.hash(i) == copy.hash(j)).isEqualTo(i == j);
      }
    }
  }

  @Test
  void aValueComesBackAsItWentIn() {
    Instant time = Instant.parse("1969-12-31T23:59:59.000000001Z");
    BigInteger large = BigInteger.ONE.shiftLeft(63);
    BigDecimal wide = new BigDecimal("-12345678901234567890123.4500");

    assertThat(one(ColumnType.timestamp(true, true), time).number(0)).isEqualTo(-999_999_999);
    assertThat(one(ColumnType.timestamp(true, true), time).get(0)).isEqualTo(time);
    assertThat(one(ColumnType.UINT64, large).get(0)).isEqualTo(large);
    assertThat(one(ColumnType.decimal(30, 4), wide).get(0)).isEqualTo(wide);
    assertThat(one(ColumnType.FLOAT, -0f).asList()).containsExactly(-0f);
  }

  @Test
  void aValueThatWouldChangeIsRefused() {
    Map.<ColumnType, Object>of(
            ColumnType.INT8,
            128,
            ColumnType.UINT32,
            -1,
            ColumnType.UINT64,
            -1,
            ColumnType.INT64,
            0.5,
            ColumnType.FLOAT,
            1.0 / 3,
            ColumnType.DOUBLE,
            (1L << 53) + 1,
            ColumnType.decimal(4, 2),
            100,
            ColumnType.decimal(4, 1),
            new BigDecimal("0.25"),
            ColumnType.decimal(4, 0),
            new BigDecimal("1e999999999"),
            ColumnType.TIMESTAMP,
            Instant.ofEpochSecond(0, 1))
        .forEach(
            (type, value) ->
                assertThatThrownBy(() -> one(type, value))
                    .as("%s", type)
                    .isInstanceOf(Conversion.Misfit.class));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      int64         | 2134.0               | 2134
      int64         | 02134                |
      int64         | +49                  |
      int64         | 12e3                 |
      int64         | NA                   |
      double        | 02134                |
      double        | 12e3                 | 12000.0
      double        | 0.10000000000000001  | 0.1
      double        | 0.123456789012345678901 |
      double        | 1e-400               |
      float         | 0.10000000149011612  | 0.1
      float         | 0.123456789          |
      float         | 16777217             |
      float         | -0                   | -0.0
      date          | 2024-02-29T00:00     | 2024-02-29
      date          | 2024-02-29T00:01     |
      date          | 2023-02-29           |
      timestamp     | 2024-02-29 10:00     |
      timestamp_ntz | 2024-02-29 10:00Z    |
      timestamp_ntz | 2024-02-29           | 2024-02-29T00:00
      """)
  void textIsReadExactlyOrRefused(String type, String text, String expected) {
    if (expected == null) {
      assertThatThrownBy(() -> one(ColumnType.parse(type), text))
          .isInstanceOf(Conversion.Misfit.class)
          .hasMessageContainingAll(text, type);
    } else {
      assertThat(one(ColumnType.parse(type), text).get(0)).hasToString(expected);
    }
  }

  @Test
  void aHashIsOfTheValueAndNotOfItsType() {
    Instant time = Instant.parse("1900-01-01T00:00:00.5Z");
    for (Object number : List.of(7, 0.25, BigInteger.ONE.shiftLeft(63))) {
      assertThat(one(ColumnType.decimal(30, 3), number).hash(0))
          .isEqualTo(one(ColumnType.FLOAT, number).hash(0))
          .isEqualTo(
              one(number instanceof Double ? ColumnType.DOUBLE : ColumnType.UINT64, number)
                  .hash(0));
    }
    assertThat(one(ColumnType.TIMESTAMP, time).hash(0))
        .isEqualTo(one(ColumnType.timestamp(true, true), time).hash(0));
    assertThat(one(ColumnType.DOUBLE, -0.0).hash(0))
        .isNotEqualTo(one(ColumnType.DOUBLE, 0.0).hash(0));
    assertThat(one(ColumnType.DOUBLE, -0.0).compare(0, one(ColumnType.DOUBLE, 0.0), 0)).isZero();
  }

  @Test
  void aRowsHashFollowsTheNamesOfItsColumnsAndNotTheirOrder() {
    Column a = new Column("a", ColumnType.INT32);
    Column b = new Column("b", ColumnType.INT32);
    List<Values> values = List.of(one(a.type(), 1), one(a.type(), 2));
    long hash = new ColumnBlock(List.of(a, b), values).hash(0);

    assertThat(new ColumnBlock(List.of(b, a), List.of(values.get(1), values.get(0))).hash(0))
        .isEqualTo(hash);
    assertThat(new ColumnBlock(List.of(b, a), values).hash(0)).isNotEqualTo(hash);
  }

  @Test
  void aColumnIsFoundInAnyLetterCaseAndTheExactSpellingWins() {
    Column upper = new Column("Tag", ColumnType.INT32);
    Column lower = new Column("tag", ColumnType.INT32);
    ColumnBlock both =
        new ColumnBlock(List.of(upper, lower), List.of(one(upper.type(), 1), one(lower.type(), 2)));
    ColumnBlock alone = new ColumnBlock(List.of(upper), List.of(both.values(0)));

    assertThat(both.values("Tag")).isSameAs(both.values(0));
    assertThat(both.values("tag")).isSameAs(both.values(1));
    assertThat(alone.values("TAG")).isSameAs(both.values(0));
    assertThat(alone.find("tags")).isEmpty();
  }

  private static Values one(ColumnType type, Object value) {
    return Values.of(type, List.of(value));
  }
}
