package io.octex.format.changes;

import io.octex.format.Manifest;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.util.Collection;
import java.util.List;

/**
 * All that decides which changes a build can use. It is known before the build is finished.
 *
 * @param positional whether its ids are row positions, which no change can name
 */
public record Target(Shape shape, IdType idType, boolean positional) {
  static Target of(Manifest build) {
    return new Target(Shape.of(build), build.idType(), build.positionalIds());
  }

  boolean canUse(Change change) {
    return !positional
        && (!change.hasRow() || shape.sameModel(change.entry().shape()))
        && (idType == change.entry().idType() || ids(List.of(change.id())).size() == 1);
  }

  /** An early upsert for another model changes nothing in this build. */
  boolean isConcernedBy(Change change) {
    return !change.entry().early() || canUse(change);
  }

  /** Ids that are given as text, less those that the build's type cannot hold. */
  Ids ids(Collection<String> texts) {
    return Ids.of(texts.toArray(String[]::new)).as(idType);
  }
}
