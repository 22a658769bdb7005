package io.octex.runtime;

import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.runtime.internal.Mask;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The ids that a search may return. An index prepares a filter at its first use with each version
 * and remembers it, so keep the object and use it again. Ids that the index lacks are ignored, and
 * an id matches whatever is written the same: 17 and "17" are one id. Safe for many threads.
 */
public final class Filter {
  /** Lets every id pass. */
  public static final Filter NONE = new Filter(null, null);

  private final @Nullable Ids allowed;
  private final @Nullable Ids denied;

  private Filter(@Nullable Ids allowed, @Nullable Ids denied) {
    this.allowed = allowed;
    this.denied = denied;
  }

  /** Unsigned ids are given by their bits, as hits give them. */
  public static Filter allow(long... ids) {
    return new Filter(Ids.of(IdType.INT64, ids.clone()), null);
  }

  public static Filter allow(Collection<String> ids) {
    return new Filter(strings(ids), null);
  }

  public static Filter deny(long... ids) {
    return new Filter(null, Ids.of(IdType.INT64, ids.clone()));
  }

  public static Filter deny(Collection<String> ids) {
    return new Filter(null, strings(ids));
  }

  /** Passes what is allowed and not denied. Null sets no limit. The columns must not change. */
  public static Filter of(@Nullable Ids allowed, @Nullable Ids denied) {
    return allowed == null && denied == null ? NONE : new Filter(allowed, denied);
  }

  Mask narrow(Mask undeleted, IdType type) {
    return undeleted.narrow(
        allowed == null ? null : as(type, allowed),
        denied == null ? List.of() : List.of(as(type, denied)));
  }

  static Ids as(IdType type, Ids ids) {
    return type == IdType.UINT64 && ids.type() == IdType.INT64
        ? Ids.of(type, IntStream.range(0, ids.size()).mapToLong(ids::number).toArray())
        : ids.as(type);
  }

  private static Ids strings(Collection<String> ids) {
    return Ids.of(List.copyOf(ids).toArray(String[]::new));
  }
}
