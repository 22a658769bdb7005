package io.octex.runtime;

import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.runtime.ids.IdFilter;
import io.octex.runtime.predicate.Clause;
import io.octex.runtime.predicate.Predicate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a search may return: those that pass a predicate on their columns, or whose ids are
 * in a list. Immutable, and safe for many threads.
 *
 * <p>A predicate is parsed once, and binding its parameters is cheap. An index prepares a list of
 * ids at its first use with each version and remembers it, so keep that object and use it again.
 * Ids that the index lacks are ignored, and an id matches whatever is written the same: 17 and "17"
 * are one id.
 */
public final class Filter {
  /** Lets every id pass. */
  public static final Filter NONE = new Filter(IdFilter.NONE, List.of());

  private final IdFilter lists;

  private final List<Clause> clauses;

  private Filter(IdFilter lists, List<Clause> clauses) {
    this.lists = lists;
    this.clauses = clauses;
  }

  /**
   * Passes the rows for which a predicate in a subset of Spark SQL is true, such as {@code tenant =
   * :t AND price < 50}.
   *
   * @throws IllegalArgumentException if its syntax is bad. Its columns are checked by each search.
   */
  public static Filter where(String predicate) {
    return where(predicate, ZoneOffset.UTC);
  }

  /**
   * As {@link #where(String)}, with dates and times that have no offset in this zone, not in UTC.
   */
  public static Filter where(String predicate, ZoneId zone) {
    return new Filter(IdFilter.NONE, List.of(new Clause(Predicate.parse(predicate, zone))));
  }

  /** Unsigned ids are given by their bits, as hits give them. */
  public static Filter allow(long... ids) {
    return allowing(Ids.of(IdType.INT64, ids.clone()));
  }

  public static Filter allow(Collection<String> ids) {
    return allowing(strings(ids));
  }

  public static Filter deny(long... ids) {
    return denying(Ids.of(IdType.INT64, ids.clone()));
  }

  public static Filter deny(Collection<String> ids) {
    return denying(strings(ids));
  }

  /** Passes the rows that pass both filters. Each keeps the parameters that it has bound. */
  public Filter and(Filter other) {
    if (equals(NONE) || other.equals(NONE)) {
      return equals(NONE) ? other : this;
    }
    return new Filter(
        lists.and(other.lists), Stream.concat(clauses.stream(), other.clauses.stream()).toList());
  }

  /**
   * Gives a parameter one value for all queries: null, a Boolean, Number or String, a date or time
   * of {@code java.time} or {@code java.sql}, or for {@code IN} a collection or array of those. A
   * string is read as the type of the column that it is compared with. Collections and arrays are
   * read by each search, and must not change.
   *
   * @param name one of {@link #parameters}
   * @throws IllegalArgumentException if there is no such parameter, or it already has a value
   */
  public Filter bind(String name, @Nullable Object value) {
    return new Filter(
        lists,
        Clause.bind(clauses, name, new Clause.Binding(Collections.singletonList(value), false)));
  }

  /** As {@link #bind}, with a value for each query of a search. */
  public Filter bindEach(String name, List<?> values) {

    return new Filter(
        lists, Clause.bind(clauses, name, new Clause.Binding(new ArrayList<>(values), true)));
  }

  /**
   * The predicates' parameters, bound or not: "t" for {@code :t}, and "query.t" for {@code
   * query.t}.
   */
  public List<String> parameters() {
    return clauses.stream()
        .flatMap(clause -> clause.predicate().parameters().stream())
        .distinct()
        .toList();
  }

  /** The columns that the predicates read, as they spell them. */
  public List<String> columns() {
    return clauses.stream()
        .flatMap(clause -> clause.predicate().columns().stream())
        .distinct()
        .toList();
  }

  IdFilter lists() {
    return lists;
  }

  List<Clause> clauses() {
    return clauses;
  }

  private static Filter allowing(Ids ids) {
    return new Filter(new IdFilter(List.of(ids), List.of()), List.of());
  }

  private static Filter denying(Ids ids) {
    return new Filter(new IdFilter(List.of(), List.of(ids)), List.of());
  }

  private static Ids strings(Collection<String> ids) {
    return Ids.of(List.copyOf(ids).toArray(String[]::new));
  }
}
