package io.octex.runtime.segment;

import io.octex.format.changes.Changes;
import io.octex.format.changes.Rows;
import io.octex.lattice.data.Ids;
import io.octex.runtime.filter.IdFilter;
import io.octex.runtime.filter.IdMask;
import io.octex.runtime.filter.ShardIds;
import java.io.IOException;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;

/**
 * A loaded version with some changes applied: its segments, and which of their ids searches see.
 * Safe for many threads.
 */
public final class VisibleRows {
  /** Where an id is, by the place of its segment among those of the version. */
  public record Location(int segment, int position) {}

  private final LoadedVersion version;
  private final Changes changes;

  /** What the segment of upserted rows was made from. */
  private final List<Changes.Block> loaded;

  private final IdMask built;
  private final IdMask all;
  private final Map<IdFilter, IdMask> masks = Collections.synchronizedMap(new WeakHashMap<>());

  private VisibleRows(
      LoadedVersion version,
      Changes changes,
      IdMask built,
      List<Changes.Block> loaded,
      List<Ids> withdrawn) {
    this.version = version;
    this.changes = changes;
    this.built = built;
    this.loaded = loaded;
    List<ShardIds> segments = version.shards().ids();
    List<ShardIds> upserted = segments.subList(version.builtIds().size(), segments.size());
    all = built.followedBy(new IdMask(upserted, null, withdrawn));
  }

  /** If the result has another version than the one given, the caller owns both. */
  public static VisibleRows of(LoadedVersion version, Changes changes) throws IOException {
    return loading(version, changes, new IdMask(version.builtIds(), null, changes.hidden()));
  }

  /**
   * Looks up only the ids that are newly hidden, unless one came back. Upserted rows are loaded
   * again only if there are new ones, so a delete needs no memory on the engines. Ownership is as
   * for {@link #of}.
   */
  public VisibleRows with(Changes next) throws IOException {
    if (next.equals(changes)) {
      return this;
    }
    IdMask narrowed =
        next.hiddenSince(changes)
            .map(added -> built.narrow(null, added))
            .orElseGet(() -> new IdMask(version.builtIds(), null, next.hidden()));
    Optional<List<Ids>> withdrawn = withdrawn(next.blocks());
    return withdrawn.isPresent()
        ? new VisibleRows(version, next, narrowed, loaded, withdrawn.get())
        : loading(version, next, narrowed);
  }

  public LoadedVersion version() {
    return version;
  }

  public long hiddenBuiltIds() {
    return built.excluded();
  }

  /** Prepares outside the lock, so that one large filter does not hold up other searches. */
  public IdMask passing(IdFilter filter) {
    IdMask mask = filter.equals(IdFilter.NONE) ? all : masks.get(filter);
    if (mask == null) {
      mask = filter.narrow(all, version.manifest().idType());
      masks.put(filter, mask);
    }
    return mask;
  }

  /** Finds a user's id, unless it is absent or hidden. */
  public Optional<Location> find(Object id) {
    Ids wanted = IdFilter.idOf(id, version.manifest().idType());
    List<ShardIds> segments = version.shards().ids();
    for (int segment = 0; wanted.size() > 0 && segment < segments.size(); segment++) {
      int position = segments.get(segment).positionOf(wanted, 0);
      if (position >= 0 && all.passes(segment, position)) {
        return Optional.of(new Location(segment, position));
      }
    }
    return Optional.empty();
  }

  private static VisibleRows loading(LoadedVersion version, Changes changes, IdMask built)
      throws IOException {
    LoadedVersion next = version.withUpserted(changes.blocks());
    try {
      return new VisibleRows(next, changes, built, changes.blocks(), List.of());
    } catch (RuntimeException | Error e) {
      if (!next.equals(version)) {
        next.close();
      }
      throw e;
    }
  }

  /**
   * The ids of the loaded rows that are no longer in force, or empty if a row in force is not
   * loaded.
   */
  private Optional<List<Ids>> withdrawn(List<Changes.Block> inForce) {
    IdentityHashMap<Rows, BitSet> unwanted = new IdentityHashMap<>();
    loaded.forEach(block -> unwanted.put(block.rows(), (BitSet) block.inForce().clone()));
    for (Changes.Block block : inForce) {
      BitSet held = unwanted.get(block.rows());
      if (held == null || !block.inForce().stream().allMatch(held::get)) {
        return Optional.empty();
      }
      held.andNot(block.inForce());
    }
    Ids ids = new Ids(version.manifest().idType());
    unwanted.forEach(
        (rows, indexes) -> indexes.stream().forEach(index -> ids.add(rows.ids(), index)));
    return Optional.of(ids.size() == 0 ? List.of() : List.of(ids));
  }
}
