package io.octex.server.search;

import io.octex.runtime.Filter;
import io.octex.runtime.SearchOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What requests must have in common to share a call to the index. Filters are compared by identity,
 * so they come from a {@link FilterCache}.
 *
 * @param predicate with none of its parameters bound
 * @param byIds whether the queries are stored ids, and not vectors
 * @param state the one that a router asked for, or null for the newest
 */
public record Settings(
    int k,
    @Nullable Double recall,
    @Nullable String label,
    Filter idLists,
    Filter predicate,
    List<String> select,
    @Nullable Double maxDistance,
    boolean byIds,
    boolean excludeSelf,
    @Nullable String state) {

  Settings routed(String state) {
    return new Settings(
        k, recall, label, idLists, predicate, select, maxDistance, false, excludeSelf, state);
  }

  SearchOptions options(Filter boundPredicate) {
    SearchOptions options =
        SearchOptions.k(k).withFilter(idLists.and(boundPredicate)).withSelect(select);
    options = recall == null ? options : options.withRecall(recall);
    options = label == null ? options : options.withLabel(label);
    return maxDistance == null ? options : options.withMaxDistance(maxDistance);
  }
}
