package io.octex.server.endpoint;

import io.octex.runtime.Filter;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The filters of recent requests. The index compares filters by identity, so requests with the same
 * ids must share one object. Then the filter is prepared once, and they can share a batch. Safe for
 * many threads.
 */
final class FilterCache {
  /** Few, since a prepared filter takes a bit for each row of the index. */
  private static final int MOST_FILTERS = 16;

  private static final long MOST_CHARACTERS = 8 << 20;

  private record Lists(@Nullable List<String> allow, @Nullable List<String> deny) {
    long characters() {
      return Stream.of(allow, deny)
          .filter(Objects::nonNull)
          .flatMap(List::stream)
          .mapToLong(id -> Math.max(8, id.length()))
          .sum();
    }
  }

  private record Kept(Filter filter, long characters) {}

  private final Map<Lists, Kept> recent = new LinkedHashMap<>(MOST_FILTERS, 0.75f, true);
  private long characters;

  Filter of(@Nullable List<String> allow, @Nullable List<String> deny) {
    // An empty deny list hides nothing, but an empty allow list passes nothing.
    if (allow == null && (deny == null || deny.isEmpty())) {
      return Filter.NONE;
    }
    Lists lists = new Lists(allow, deny);
    Filter filter =
        (allow == null ? Filter.NONE : Filter.allow(allow))
            .and(deny == null ? Filter.NONE : Filter.deny(deny));
    return share(lists, new Kept(filter, lists.characters()));
  }

  private synchronized Filter share(Lists lists, Kept fresh) {
    Kept known = recent.putIfAbsent(lists, fresh);
    if (known != null) {
      return known.filter();
    }
    characters += fresh.characters();
    Iterator<Kept> oldest = recent.values().iterator();
    while (recent.size() > MOST_FILTERS || characters > MOST_CHARACTERS) {
      characters -= oldest.next().characters();
      oldest.remove();
    }
    return fresh.filter();
  }
}
