package io.octex.format.changes;

import io.octex.lattice.data.Hashes;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.io.Serializable;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * All that a search of one version adds to its built rows and takes from them: the upserts and the
 * deletes, with their conflicts resolved. Immutable.
 */
public final class Changes implements Serializable {
  private static final long serialVersionUID = 1;

  /**
   * Upserted rows, with the version's id type and columns. The same {@code rows} come back at each
   * refresh until they are merged.
   *
   * @param inForce those to search; no delete hides them, and no other block has their ids in force
   */
  public record Block(Rows rows, BitSet inForce) implements Serializable {}

  /** The built ids that a delete hides, and those that it holds but an upsert has brought back. */
  record Deleted(Ids ids, Set<String> overridden) implements Serializable {}

  /** The rows to add, the deletes by name, and the ids whose changes are in force. */
  record Parts(List<Block> blocks, Map<String, Deleted> deleted, Ids replaced)
      implements Serializable {}

  private final Parts parts;
  private final Place place;
  private final Pending pending;

  Changes(Parts parts, Place place, Pending pending) {
    this.parts = parts;
    this.place = place;
    this.pending = pending;
  }

  /** No upsert and no delete. */
  public static Changes none(IdType type) {
    return new Changes(
        new Parts(List.of(), Map.of(), new Ids(type)),
        Place.of(Sequences.NONE, "", Set.of()),
        Pending.NONE);
  }

  /** The shard that answers for an upserted row, so that exactly one shard group has it. */
  public static int shardOf(Ids ids, int index, int shards) {
    return Hashes.bucket(ids.hash(index), shards);
  }

  public List<Block> blocks() {
    return parts.blocks();
  }

  /** The ids whose built rows are deleted or replaced. They do not apply to {@link #blocks}. */
  public List<Ids> hidden() {
    return Stream.concat(
            parts.deleted().values().stream().map(Deleted::ids), Stream.of(parts.replaced()))
        .filter(ids -> ids.size() > 0)
        .toList();
  }

  /**
   * What {@link #hidden} has gained since an earlier state of the same build; empty if it may also
   * have lost an id.
   */
  public Optional<List<Ids>> hiddenSince(Changes earlier) {
    Map<String, Deleted> added = new TreeMap<>(parts.deleted());
    for (Map.Entry<String, Deleted> old : earlier.parts.deleted().entrySet()) {
      Deleted now = added.remove(old.getKey());
      if (now == null || !now.overridden().equals(old.getValue().overridden())) {
        return Optional.empty();
      }
    }
    Ids all = parts.replaced();
    Ids before = earlier.parts.replaced();
    Set<String> unmet = new HashSet<>(2 * before.size());
    IntStream.range(0, before.size()).mapToObj(before::text).forEach(unmet::add);
    Ids replaced = new Ids(all.type());
    for (int i = 0; i < all.size(); i++) {
      if (!unmet.remove(all.text(i))) {
        replaced.add(all, i);
      }
    }
    Changes gained = new Changes(new Parts(List.of(), added, replaced), place, pending);
    return unmet.isEmpty() ? Optional.of(gained.hidden()) : Optional.empty();
  }

  public Place place() {
    return place;
  }

  public Pending pending() {
    return pending;
  }
}
