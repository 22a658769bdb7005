package io.octex.runtime.ids;

import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Lists of ids as a user gave them, in any type. An id passes if it is in every allow list and in
 * no deny list. Filters are compared by identity, since masks are cached by them.
 */
public final class IdFilter {
  public static final IdFilter NONE = new IdFilter(List.of(), List.of());

  private final List<Ids> allowed;
  private final List<Ids> denied;

  public IdFilter(List<Ids> allowed, List<Ids> denied) {
    this.allowed = allowed;
    this.denied = denied;
  }

  /** Keeps a filter's identity where the other adds nothing. */
  public IdFilter and(IdFilter other) {
    if (equals(NONE) || other.equals(NONE)) {
      return equals(NONE) ? other : this;
    }
    return new IdFilter(concat(allowed, other.allowed), concat(denied, other.denied));
  }

  /** What passes both this filter and a mask of ids of this type. */
  public IdMask narrow(IdMask mask, IdType type) {
    IdMask narrowed = mask;
    for (Ids ids : allowed) {
      narrowed = narrowed.only(as(type, ids));
    }
    for (Ids ids : denied) {
      narrowed = narrowed.without(as(type, ids));
    }
    return narrowed;
  }

  /** How many entries of the lists none of these shards holds. */
  public int countAbsent(List<ShardIds> shards, IdType type) {
    int absent = 0;
    for (Ids ids : concat(allowed, denied)) {
      Ids typed = as(type, ids);
      BitSet held = new BitSet();
      shards.forEach(shard -> shard.held(typed).forEach(held::set));
      absent += ids.size() - held.cardinality();
    }
    return absent;
  }

  /**
   * A user's String or integer as an id of this type. The result is empty if there is no such id.
   */
  public static Ids idOf(Object id, IdType type) {
    if (id instanceof Long || id instanceof Integer || id instanceof Short || id instanceof Byte) {
      return as(type, Ids.of(IdType.INT64, new long[] {((Number) id).longValue()}));
    } else if (id instanceof String || id instanceof BigInteger) {
      return Ids.of(new String[] {id.toString()}).as(type);
    }
    throw new InvalidInputException(
        "an id is a string or an integer, not a " + id.getClass().getSimpleName());
  }

  /** Java has no unsigned longs, so users give unsigned ids by their bits. */
  private static Ids as(IdType type, Ids ids) {
    return type == IdType.UINT64 && ids.type() == IdType.INT64
        ? Ids.of(type, IntStream.range(0, ids.size()).mapToLong(ids::number).toArray())
        : ids.as(type);
  }

  private static List<Ids> concat(List<Ids> first, List<Ids> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
