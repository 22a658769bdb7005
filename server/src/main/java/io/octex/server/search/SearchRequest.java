package io.octex.server.search;

import io.octex.lattice.data.InvalidInputException;
import io.octex.runtime.Filter;
import io.octex.runtime.SearchOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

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
    Settings settings,
    Map<String, Binding> bindings) {

  /** One request with the queries of several, in order. They must have equal settings. */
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
    Map<String, Binding> bindings = new HashMap<>();
    first.bindings.keySet().forEach(name -> bindings.put(name, concat(requests, name)));
    return new SearchRequest(queries, vectors, ids, first.settings, bindings);
  }

  /** This search in a router's state. The router has looked up the vectors of a search by ids. */
  public SearchRequest routed(String state, List<float[]> vectors) {
    InvalidInputException.check(vectors.size() == queries, "a routed search needs its vectors");
    return new SearchRequest(queries, vectors, ids, settings.routed(state), bindings);
  }

  public long hits() {
    return (long) queries * settings.k();
  }

  /** The values in its parameters' lists, with a shared list counted for each query. */
  long listedValues() {
    return bindings.values().stream()
        .flatMap(binding -> binding.values(queries).stream())
        .mapToLong(value -> value instanceof List<?> list ? list.size() : 0)
        .sum();
  }

  public SearchOptions options() {
    Filter predicate = settings.predicate();
    for (Map.Entry<String, Binding> parameter : bindings.entrySet()) {
      predicate = parameter.getValue().bind(predicate, parameter.getKey());
    }
    SearchOptions options = settings.options(predicate);
    return settings.excludeSelf() ? options.withExcludedIds(ids) : options;
  }

  /** A value that all requests share stays one value, so that the index evaluates it once. */
  private static Binding concat(List<SearchRequest> requests, String name) {
    Binding first = requests.get(0).binding(name);
    if (first instanceof Binding.Shared
        && requests.stream().allMatch(request -> request.binding(name).equals(first))) {
      return first;
    }
    List<Object> values = new ArrayList<>();
    requests.forEach(request -> values.addAll(request.binding(name).values(request.queries)));
    return new Binding.Each(values);
  }

  private Binding binding(String name) {
    return Objects.requireNonNull(bindings.get(name));
  }
}
