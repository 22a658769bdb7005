package io.octex.runtime.predicate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.filter.Condition;
import io.octex.lattice.testing.EveryColumn;
import io.octex.runtime.column.ColumnTable;
import io.octex.runtime.column.SegmentColumns;
import io.octex.runtime.column.SegmentColumnsTest;
import io.octex.runtime.predicate.Clause.Binding;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Spark cannot check: its missing types, and parameters as Java and JSON give them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BinderTest {
  private final ColumnBlock rows = EveryColumn.rows(200, 1);
  private final SegmentColumns segment = SegmentColumnsTest.of(rows);
  private final ColumnTable table = new ColumnTable(rows.columns(), IdType.INT64, List.of(segment));

  BinderTest() throws IOException {}

  @AfterAll
  void close() {
    segment.close();
  }

  @Test
  void eachStoredValueSplitsItsColumnAsAnObjectAndAsText() {
    for (Column column : rows.columns()) {
      Values values = rows.values(column.name());
      for (int row = 0; column.type().element() == null && row < 30; row++) {
        int pivot = row;
        Object value = values.get(row);
        Object text = value == null ? null : value.toString();
        for (Object parameter : Arrays.asList(value, text)) {
          assertThat(passing(column.name() + " < :p", parameter))
              .as("%s < %s", column, parameter)
              .isEqualTo(where(at -> !values.isNull(at) && values.compare(at, values, pivot) < 0));
          assertThat(passing(column.name() + " <=> :p", parameter))
              .as("%s <=> %s", column, parameter)
              .isEqualTo(where(at -> values.compare(at, values, pivot) == 0));
        }
      }
    }
  }

  @Test
  void javasOtherTimesAndNumbersAreTheSameValues() {
    LocalDate day = LocalDate.of(1969, 12, 31);
    Instant time = Instant.parse("1969-12-31T23:59:59.999999Z");

    assertSame("date = :p", day, java.sql.Date.valueOf(day), day.atStartOfDay(), day + "T00:00:00");
    assertSame(
        "timestamp = :p",
        time,
        time.plusNanos(999),
        java.sql.Timestamp.from(time),
        time.atOffset(ZoneOffset.ofHours(2)),
        time.atZone(ZoneId.of("Asia/Tokyo")),
        "1970-01-01T01:59:59.999999+02:00");
    assertSame("timestamp_9 < :p", Instant.MAX, LocalDate.of(2025, 1, 1));
    assertSame("uint8 = :p", 128, (short) 128, 128f, BigInteger.valueOf(128), "1.28e2");
    assertSame("decimal_10_2 = :p", new BigDecimal("19.9"), 19.9, "19.900");
    assertSame("int8 IN :p", List.of(0, 127L), Set.of("0", 127.0), new long[] {127, 0, 0, 5});
    assertSame(
        "array_contains(list_uint64, :p)",
        new BigInteger("18446744073709551615"),
        "18446744073709551615",
        0x1p64);
  }

  @Test
  void aStringThatIsComparedWithAParametersTimeIsReadAsOne() {
    LocalDate day = LocalDate.of(2024, 1, 2);
    for (Object time : List.of(day, day.atTime(9, 0), Instant.parse("2024-01-02T09:00:00Z"))) {
      assertThat(passing(":p < '2024-01-03' AND :p > '2024-01-01'", time)).hasSize(200);
      assertThat(passing(":p < '2024-01-02'", time)).isEmpty();
      assertThatThrownBy(() -> passing(":p < 'soon'", time))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("'soon' is not a");
    }
    assertThat(passing(":p < DATE '2024-01-03'", "2024-01-02")).hasSize(200);
    assertThat(passing(":p < DATE '2024-01-03'", "2024-01-03")).isEmpty();
  }

  @Test
  void aParameterIsTheFloatThatItPrintsAs() {
    assertSame("float = :p", 0.1f, 0.1, "0.1", new BigDecimal("0.1"), (double) 0.1f, "0.100000001");
    assertSame("float IN :p", List.of(0.1f), List.of(0.1, 5));
    assertThat(passing("float = :p", 0.1000000001)).isEmpty();
  }

  @Test
  void anEmptyListPassesNothingAndANullOneIsUnknown() {
    assertThat(passing("int8 IN :p", List.of())).isEmpty();
    assertThat(passing("int8 NOT IN (:p)", List.of())).hasSize(200);
    assertThat(passing("NOT array_contains(list_string, :p)", null)).isEmpty();
    assertThat(
            passing("arrays_overlap(list_string, :p) OR NOT arrays_overlap(list_string, :p)", null))
        .isEmpty();
    assertThat(passing("int8 IN :p OR int8 NOT IN :p", null)).isEmpty();
  }

  @Test
  void aBadParameterIsRefusedWithItsQuery() {
    Term term =
        bind(
            "int8 > 0 AND date = query.day",
            "query.day",
            new Binding(List.of("2024-01-01", 7), true),
            2);

    assertThat(term.forQuery(0)).hasSize(1);
    assertThatThrownBy(() -> term.forQuery(1))
        .hasMessage(
            "at character 21 of the predicate, \"query.day\": for query 1, date is of type date, and the value 7 is of another type");
    for (Object bad :
        List.of(
            "",
            " 1",
            "1,5",
            "0x10",
            "NaN",
            "٣",
            List.of(1),
            new AtomicLong(),
            "1e999",
            new BigDecimal("1e-999999999"),
            new BigDecimal("1e999999999"))) {
      assertThatThrownBy(() -> passing("int8 = :p", bad))
          .as("%s", bad)
          .isInstanceOf(InvalidInputException.class);
    }
    assertThatThrownBy(
            () -> passing("int8 IN :p OR int16 IN (:p, 1)", new int[Predicate.MAX_LIST_VALUES / 2]))
        .hasMessageContaining("at most 65536");
  }

  @ParameterizedTest
  @ValueSource(strings = {"IN", "NOT IN"})
  void aLongListBesideEachQuerysOwnValuesIsReadOnce(String in) {
    AtomicInteger reads = new AtomicInteger();
    List<Integer> even =
        new AbstractList<>() {
          @Override
          public Integer get(int index) {
            reads.incrementAndGet();
            return 2 * index - 300;
          }

          @Override
          public int size() {
            return 300;
          }
        };
    List<Object> own = Arrays.asList(-1, 127, null, List.of(), List.of(1, 0));
    List<Clause> clauses =
        List.of(new Clause(Predicate.parse("int8 " + in + " (:even, :own)", ZoneOffset.UTC)));
    clauses = Clause.bind(clauses, "even", new Binding(List.of(even), false));
    Term term =
        Binder.bind(Clause.bind(clauses, "own", new Binding(own, true)).get(0), table, own.size());

    List<Condition> each =
        IntStream.range(0, own.size()).mapToObj(query -> term.forQuery(query)[0]).toList();

    assertThat(reads).hasValue(300);
    for (int query = 0; query < own.size(); query++) {
      List<Object> both = new ArrayList<>(even);
      both.addAll(own.get(query) instanceof List<?> list ? list : own.subList(query, query + 1));
      assertThat(where(each.get(query)::passes)).isEqualTo(passing("int8 " + in + " :p", both));
    }
  }

  @Test
  void thePairsOfColumnsOfOnePredicateDoNotBarThoseOfAnother() {
    List<String> names =
        List.of("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "float", "double");
    List<String> pairs =
        names.stream().flatMap(left -> names.stream().map(right -> left + " < " + right)).toList();

    assertThatThrownBy(() -> passing(":p AND " + String.join(" AND ", pairs), true))
        .hasMessageContaining("at most 64 pairs");
    List<Integer> second = passing(":p AND " + pairs.get(1), true);
    pairs.forEach(pair -> passing(":p AND " + pair, true));

    assertThat(passing(":p AND " + pairs.get(1), true)).isNotEmpty().isEqualTo(second);
  }

  private void assertSame(String predicate, Object first, Object... others) {
    List<Integer> expected = passing(predicate, first);
    assertThat(expected).as(predicate).hasSizeBetween(1, 199);
    assertThat(others)
        .allSatisfy(other -> assertThat(passing(predicate, other)).isEqualTo(expected));
  }

  private List<Integer> passing(String predicate, Object value) {
    return where(
        bind(predicate, "p", new Binding(Collections.singletonList(value), false), 1).forQuery(0)[0]
            ::passes);
  }

  private Term bind(String predicate, String name, Binding binding, int queries) {
    return Binder.bind(
        Clause.bind(List.of(new Clause(Predicate.parse(predicate, ZoneOffset.UTC))), name, binding)
            .get(0),
        table,
        queries);
  }

  private static List<Integer> where(IntPredicate test) {
    return IntStream.range(0, 200).filter(test).boxed().toList();
  }
}
