package io.octex.wire;

import io.octex.runtime.Filter;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The filters of recent requests. Filters are compared by identity, so requests with the same ids
 * or predicate must share one object. Then it is prepared once, and they can share a batch. Safe
 * for many threads.
 */
public final class FilterCache {
  private record Lists(@Nullable List<String> allow, @Nullable List<String> deny) {
    long characters() {
      return Stream.of(allow, deny)
          .filter(Objects::nonNull)
          .flatMap(List::stream)
          .mapToLong(id -> Math.max(8, id.length()))
          .sum();
    }
  }

  /** Few, since prepared lists take a bit for each row of the index. */
  private final Recent<Lists> lists = new Recent<>(16, 8 << 20);

  private final Recent<String> predicates = new Recent<>(256, 1 << 20);

  public Filter ofIds(@Nullable List<String> allow, @Nullable List<String> deny) {
    // An empty deny list hides nothing, but an empty allow list passes nothing.
    if (allow == null && (deny == null || deny.isEmpty())) {
      return Filter.NONE;
    }
    Lists key = new Lists(allow, deny);
    return lists.get(
        key,
        key.characters(),
        () ->
            (allow == null ? Filter.NONE : Filter.allow(allow))
                .and(deny == null ? Filter.NONE : Filter.deny(deny)));
  }

  public Filter ofPredicate(@Nullable String where) {
    return where == null
        ? Filter.NONE
        : predicates.get(where, where.length(), () -> Filter.where(where));
  }

  /** Keeps the most recently used filters, up to a number and a size of their keys. */
  private static final class Recent<K> {
    private record Kept(Filter filter, long characters) {}

    private final Map<K, Kept> kept = new LinkedHashMap<>(16, 0.75f, true);
    private final int mostFilters;
    private final long mostCharacters;
    private long characters;

    Recent(int mostFilters, long mostCharacters) {
      this.mostFilters = mostFilters;
      this.mostCharacters = mostCharacters;
    }

    /** A new filter is made outside the lock. */
    Filter get(K key, long size, Supplier<Filter> make) {
      Kept known = find(key);
      return known != null ? known.filter() : keep(key, new Kept(make.get(), size));
    }

    private synchronized @Nullable Kept find(K key) {
      return kept.get(key);
    }

    private synchronized Filter keep(K key, Kept fresh) {
      Kept known = kept.putIfAbsent(key, fresh);
      if (known != null) {
        return known.filter();
      }
      characters += fresh.characters();
      Iterator<Kept> oldest = kept.values().iterator();
      while (kept.size() > mostFilters || characters > mostCharacters) {
        characters -= oldest.next().characters();
        oldest.remove();
      }
      return fresh.filter();
    }
  }
}
