package io.octex.format.changes;

import io.octex.lattice.data.Ids;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * Resolves deletes against upserts. A delete hides an id's row, built or upserted, unless the
 * change that rules the id names the delete.
 *
 * @param rows by the name of their entry
 */
record ChangesBuilder(Target target, Standing standing, Map<String, UsableRows> rows) {
  /** Takes the deletes' ids by the deletes' names. */
  Changes build(Map<String, Ids> deletes, Place place) {
    long unsearchable = 0;
    Map<String, BitSet> shown = new TreeMap<>();
    for (Change change : standing.inForce().values()) {
      if (change.hasRow()) {
        String entry = change.entry().name();
        boolean searchable =
            !Objects.requireNonNull(rows.get(entry)).unsearchable().get(change.row());
        shown.computeIfAbsent(entry, name -> new BitSet()).set(change.row(), searchable);
        unsearchable += searchable ? 0 : 1;
      }
    }
    Map<String, Changes.Deleted> deleted = new TreeMap<>();
    deletes.forEach(
        (name, ids) -> {
          hideUpserted(name, ids, shown);
          deleted.put(name, lessOverridden(name, ids));
        });
    List<Changes.Block> blocks = new ArrayList<>();
    shown.forEach(
        (entry, inForce) -> {
          if (!inForce.isEmpty()) {
            blocks.add(new Changes.Block(Objects.requireNonNull(rows.get(entry)).rows(), inForce));
          }
        });
    Ids replaced = target.ids(standing.inForce().keySet());
    if (!target.positional()) {
      replaced.addAll(target.ids(standing.leftBehind().stream().map(Change::id).toList()));
    }
    return new Changes(
        new Changes.Parts(blocks, deleted, replaced), place, standing.pending(unsearchable));
  }

  private void hideUpserted(String delete, Ids ids, Map<String, BitSet> shown) {
    for (int i = 0; i < ids.size() && !shown.isEmpty(); i++) {
      Change change = standing.inForce().get(ids.text(i));
      if (change != null && change.hasRow() && !change.overrides().contains(delete)) {
        Objects.requireNonNull(shown.get(change.entry().name())).clear(change.row());
      }
    }
  }

  private Changes.Deleted lessOverridden(String delete, Ids ids) {
    if (standing.overriding().isEmpty()) {
      return new Changes.Deleted(ids, Set.of());
    }
    Changes.Deleted deleted = new Changes.Deleted(new Ids(ids.type()), new HashSet<>());
    for (int i = 0; i < ids.size(); i++) {
      Change change = standing.overriding().get(ids.text(i));
      if (change != null && change.overrides().contains(delete)) {
        deleted.overridden().add(change.id());
      } else {
        deleted.ids().add(ids, i);
      }
    }
    return deleted;
  }
}
