package io.octex.server.search;

import io.octex.runtime.Filter;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a request gives one parameter of its predicate. */
public sealed interface Binding {
  /** One value for all of a request's queries. */
  record Shared(@Nullable Object value) implements Binding {
    @Override
    public Filter bind(Filter predicate, String name) {
      return predicate.bind(name, value);
    }

    @Override
    public List<?> values(int queries) {
      return Collections.nCopies(queries, value);
    }
  }

  /** A value for each query. */
  record Each(List<?> values) implements Binding {
    @Override
    public Filter bind(Filter predicate, String name) {
      return predicate.bindEach(name, values);
    }

    @Override
    public List<?> values(int queries) {
      return values;
    }
  }

  Filter bind(Filter predicate, String name);

  List<?> values(int queries);
}
