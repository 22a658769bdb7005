package io.octex.runtime;

import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.runtime.filter.IdFilter;
import java.util.Collection;
import java.util.List;

/**
 * The ids that a search may return. An index prepares a filter at its first use with each version
 * and remembers it, so keep the object and use it again. Ids that the index lacks are ignored, and
 * an id matches whatever is written the same: 17 and "17" are one id. Safe for many threads.
 */
public final class Filter {
  /** Lets every id pass. */
  public static final Filter NONE = new Filter(IdFilter.NONE);

  private final IdFilter lists;

  private Filter(IdFilter lists) {
    this.lists = lists;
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

  /** Passes the ids that pass both filters. */
  public Filter and(Filter other) {
    if (equals(NONE) || other.equals(NONE)) {
      return equals(NONE) ? other : this;
    }
    return new Filter(lists.and(other.lists));
  }

  IdFilter lists() {
    return lists;
  }

  private static Filter allowing(Ids ids) {
    return new Filter(new IdFilter(List.of(ids), List.of()));
  }

  private static Filter denying(Ids ids) {
    return new Filter(new IdFilter(List.of(), List.of(ids)));
  }

  private static Ids strings(Collection<String> ids) {
    return Ids.of(List.copyOf(ids).toArray(String[]::new));
  }
}
