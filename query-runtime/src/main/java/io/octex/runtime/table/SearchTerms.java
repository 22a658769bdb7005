package io.octex.runtime.table;

import static io.octex.runtime.predicate.Predicate.QUERY_PREFIX;

import io.octex.format.Manifest;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Metric;
import io.octex.runtime.Filter;
import io.octex.runtime.SearchOptions;
import io.octex.runtime.column.ColumnTable;
import io.octex.runtime.column.IdColumn;
import io.octex.runtime.column.Selection;
import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a user asks for every query of a table.
 *
 * @param recall null for the build's target
 * @param label the label that the version must have; null for any
 * @param where the predicate; null for none
 * @param parameters the values of the predicate's {@code :name} parameters
 * @param excludeSelf whether the hit with a query's own id is left out
 * @param groupBy the column of whose values each has at most one hit; null for none
 * @param zone of the predicate's dates and times that have no offset
 * @param duplicates if not null, only rows that it ranks above the query's own are hits
 */
public record SearchTerms(
    int k,
    @Nullable Double recall,
    @Nullable String label,
    @Nullable String where,
    Map<String, @Nullable Object> parameters,
    List<String> select,
    @Nullable Double maxDistance,
    boolean excludeSelf,
    @Nullable String groupBy,
    ZoneId zone,
    @Nullable DuplicateRule duplicates)
    implements Serializable {
  /** Only the k nearest rows, at the build's recall. */
  public static SearchTerms nearest(int k) {
    return new SearchTerms(
        k, null, null, null, Map.of(), List.of(), null, false, null, ZoneOffset.UTC, null);
  }

  /**
   * The queries' own columns that the predicate reads. Queries may lack the one called id, for
   * which their ids then stand in.
   */
  public List<String> queryColumns() {
    return queryParameters().stream().filter(name -> !name.equals(IdColumn.NAME)).toList();
  }

  /** The NAME of each {@code query.NAME}. */
  List<String> queryParameters() {
    return filter().parameters().stream()
        .filter(name -> name.startsWith(QUERY_PREFIX))
        .map(name -> name.substring(QUERY_PREFIX.length()))
        .toList();
  }

  /** Those of the {@link #queryColumns} for which the predicate takes strings, and no numbers. */
  public List<String> stringQueryColumns(List<Column> indexColumns, IdType idType) {
    return queryColumns().stream()
        .filter(
            name ->
                accepts(name, "text", indexColumns, idType)
                    && !accepts(name, 0L, indexColumns, idType))
        .toList();
  }

  /** The index's columns that are filtered on. A grouped search filters on its groups' column. */
  public List<String> filteredColumns() {
    return Stream.concat(filter().columns().stream(), Stream.ofNullable(groupBy))
        .distinct()
        .toList();
  }

  /** The index's columns that are filtered on or returned. No others need to be loaded. */
  public List<String> indexColumns() {
    return Stream.concat(filteredColumns().stream(), select.stream()).distinct().toList();
  }

  /** Throws what is wrong with these terms for a build, and returns the selected columns. */
  public List<Column> check(Manifest build) {
    InvalidInputException.check(
        label == null || label.equals(build.label()),
        "the live version has the label '" + build.label() + "', not '" + label + "'");
    String rankedBy = duplicates == null ? null : duplicates.keepHighest();
    if (rankedBy != null && !IdColumn.isNamedBy(rankedBy)) {
      // The user has not written the predicate, so an error should not point into it.
      InvalidInputException.check(
          column(build, rankedBy).type().element() == null, "rows cannot be ranked by a list");
    }
    options().check(build.columns(), build.idType());
    for (String name : filter().parameters()) {
      InvalidInputException.check(
          name.startsWith(QUERY_PREFIX) || parameters.containsKey(name),
          "the parameter :" + name + " has no value");
    }
    return new Selection(new ColumnTable(build.columns(), build.idType()), select).columns();
  }

  /** The {@link #queryColumns} of queries that are rows of a build. */
  public List<Column> storedQueryColumns(Manifest build) {
    ColumnTable table = new ColumnTable(build.columns(), build.idType());
    return queryColumns().stream()
        .filter(name -> !IdColumn.isNamedBy(name) || table.find(name).isPresent())
        .map(name -> column(build, name))
        .toList();
  }

  /** Finds a column as a search does. */
  public static Column column(Manifest build, String name) {
    ColumnTable table = new ColumnTable(build.columns(), build.idType());
    return table.find(name).orElseThrow(() -> new InvalidInputException(table.unknown(name)));
  }

  /**
   * Throws what is wrong with these terms for any queries of this kind.
   *
   * @param positional whether the queries' ids are their positions
   * @param columns those that they have of the {@link #queryColumns}
   */
  public void checkQueries(Manifest build, boolean positional, List<Column> columns) {
    boolean hasIds = !positional || build.positionalIds();
    String noIds = ", but the queries have no id column, and the index's ids are not positions";
    InvalidInputException.check(
        !excludeSelf || hasIds, "a query's own hit is found by its id" + noIds);
    Filter filter = filter();
    for (String name : queryParameters()) {
      int place = placeOf(name, columns);
      InvalidInputException.check(place >= 0 || hasIds, "the search needs each query's id" + noIds);
      filter =
          filter.bind(QUERY_PREFIX + name, place < 0 ? null : specimen(columns.get(place).type()));
    }
    options().withFilter(filter).check(build.columns(), build.idType());
  }

  /** Where the queries have a column that the predicate reads, or -1 if it means their ids. */
  static int placeOf(String name, List<Column> columns) {
    List<String> names = columns.stream().map(Column::name).toList();
    return names.contains(name)
        ? names.indexOf(name)
        : IntStream.range(0, names.size())
            .filter(place -> names.get(place).equalsIgnoreCase(name))
            .findFirst()
            .orElse(-1);
  }

  public static void checkDimension(Manifest build, int dimension) {
    InvalidInputException.check(
        dimension == build.dimension(),
        "the queries have dimension " + dimension + ", but the index has " + build.dimension());
  }

  /**
   * For duplicates, the terms that give a query a hit if the index holds it as a row. Under inner
   * product, a row need not be near itself, so {@link TableSearch#held} compares its vector.
   */
  SearchTerms ownRows(Metric metric) {
    String same = Objects.requireNonNull(duplicates).ownRow();
    Double within = metric == Metric.IP ? null : maxDistance;
    return new SearchTerms(
        1, 1.0, label, same, Map.of(), List.of(), within, false, null, zone, null);
  }

  /** The options that all queries share. */
  SearchOptions options() {
    SearchOptions options = SearchOptions.k(k).withFilter(filter()).withSelect(select);
    options = recall == null ? options : options.withRecall(recall);
    options = label == null ? options : options.withLabel(label);
    options = groupBy == null ? options : options.withGroupBy(groupBy);
    return maxDistance == null ? options : options.withMaxDistance(maxDistance);
  }

  private boolean accepts(
      String queryColumn, Object value, List<Column> indexColumns, IdType idType) {
    try {
      options()
          .withFilter(filter().bind(QUERY_PREFIX + queryColumn, value))
          .check(indexColumns, idType);
      return true;
    } catch (InvalidInputException e) {
      return false;
    }
  }

  private Filter filter() {
    InvalidInputException.check(
        where != null || parameters.isEmpty(), "there are parameters, but no predicate");
    Filter filter = where == null ? Filter.NONE : Filter.where(where, zone);
    for (Map.Entry<String, @Nullable Object> parameter : parameters.entrySet()) {
      filter = filter.bind(parameter.getKey(), parameter.getValue());
    }
    return duplicates == null ? filter : filter.and(duplicates.betterRows());
  }

  /**
   * An example of a type, with which a predicate can be checked before any query is read. For
   * strings it is null, which always passes, because whether a string can be read as a number or a
   * date depends on its text.
   */
  private static @Nullable Object specimen(ColumnType type) {
    return switch (type.kind()) {
      case STRING -> null;
      case BOOLEAN -> false;
      case DATE -> LocalDate.EPOCH;
      case TIMESTAMP -> Instant.EPOCH;
      case TIMESTAMP_NTZ -> LocalDate.EPOCH.atStartOfDay();
      case LIST -> Collections.singletonList(specimen(Objects.requireNonNull(type.element())));
      default -> 0L;
    };
  }
}
