package io.octex.wire;

import io.octex.lattice.data.InvalidInputException;
import io.octex.runtime.Filter;
import io.octex.runtime.SearchOptions;
import io.octex.runtime.predicate.Clause;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A search whose parts fit together. Only the index can tell whether they fit its version.
 *
 * @param vectors one for each query, or none
 * @param ids one for each query, or none
 * @param bindings one for each parameter of the predicate
 */
public record SearchRequest(
    int queries,
    List<float[]> vectors,
    List<String> ids,
    Common common,
    Map<String, Clause.Binding> bindings) {
  /**
   * What requests must have in common to share a call to the index. Filters are compared by
   * identity, so they come from a {@link FilterCache}.
   *
   * @param options with only the lists of ids as their filter
   * @param predicate with none of its parameters bound
   * @param byIds whether the queries are stored ids, and not vectors
   * @param state the one that a router asked for, or null for the newest
   */
  public record Common(
      SearchOptions options,
      Filter predicate,
      boolean byIds,
      boolean excludeSelf,
      @Nullable String state) {}

  /** One request with the queries of several, in order. They must have all that in common. */
  public static SearchRequest concat(List<SearchRequest> requests) {
    SearchRequest first = requests.get(0);
    if (requests.size() == 1) {
      return first;
    }
    int queries = 0;
    List<float[]> vectors = new ArrayList<>();
    List<String> ids = new ArrayList<>();
    for (SearchRequest request : requests) {
      InvalidInputException.check(
          request.bindings.keySet().equals(first.bindings.keySet()),
          "the searches have different parameters");
      queries += request.queries;
      vectors.addAll(request.vectors);
      ids.addAll(request.ids);
    }
    Map<String, Clause.Binding> bindings = new HashMap<>();
    first.bindings.keySet().forEach(name -> bindings.put(name, concat(requests, name)));
    return new SearchRequest(queries, vectors, ids, first.common, bindings);
  }

  /** Whether nothing but its vector tells one query from another. */
  public boolean differsOnlyInVectors() {
    return ids.isEmpty() && bindings.values().stream().noneMatch(Clause.Binding::perQuery);
  }

  /**
   * This search in a router's state, for the vectors that the router has looked up by the ids, or
   * has gathered from searches like this one.
   */
  public SearchRequest routed(String state, List<float[]> vectors) {
    InvalidInputException.check(
        vectors.size() == queries || differsOnlyInVectors(), "a routed search needs its vectors");
    Common routed = new Common(common.options, common.predicate, false, common.excludeSelf, state);
    return new SearchRequest(vectors.size(), vectors, ids, routed, bindings);
  }

  public long hits() {
    return (long) queries * common.options.k();
  }

  /** The values in its parameters' lists, with a shared list counted for each query. */
  public long listedValues() {
    return bindings.keySet().stream()
        .flatMap(name -> values(name).stream())
        .mapToLong(value -> value instanceof List<?> list ? list.size() : 0)
        .sum();
  }

  public SearchOptions options() {
    Filter predicate = common.predicate;
    for (String name : bindings.keySet()) {
      List<?> values = binding(name).values();
      predicate =
          binding(name).perQuery()
              ? predicate.bindEach(name, values)
              : predicate.bind(name, values.get(0));
    }
    SearchOptions options = common.options.withFilter(common.options.filter().and(predicate));
    return common.excludeSelf ? options.withExcludedIds(ids) : options;
  }

  /** A value that all requests share stays one value, so that the index evaluates it once. */
  private static Clause.Binding concat(List<SearchRequest> requests, String name) {
    Clause.Binding first = requests.get(0).binding(name);
    if (!first.perQuery()
        && requests.stream().allMatch(request -> request.binding(name).equals(first))) {
      return first;
    }
    List<Object> values = new ArrayList<>();
    requests.forEach(request -> values.addAll(request.values(name)));
    return new Clause.Binding(values, true);
  }

  /** A parameter's value for each query. */
  private List<?> values(String name) {
    Clause.Binding binding = binding(name);
    return binding.perQuery()
        ? binding.values()
        : Collections.nCopies(queries, binding.values().get(0));
  }

  private Clause.Binding binding(String name) {
    return Objects.requireNonNull(bindings.get(name));
  }
}
