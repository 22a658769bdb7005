package io.octex.format.view;

import io.octex.format.Manifest;
import io.octex.format.log.Change;
import io.octex.format.log.RowSchema;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.Conversion;
import io.octex.lattice.column.Rows;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.util.Collection;
import java.util.List;

/**
 * All that decides which changes a build can use. It is known before the build is finished.
 *
 * @param positional whether its ids are row positions, which no change can name
 */
public record Target(RowSchema shape, IdType idType, boolean positional) {
  public static Target of(Manifest build) {
    return new Target(RowSchema.of(build), build.idType(), build.positionalIds());
  }

  public boolean canUse(Change change) {
    return !positional
        && (!change.hasRow() || shape.sameModel(change.entry().shape()))
        && (idType == change.entry().idType() || idOf(change).size() == 1);
  }

  /** An early upsert for another model changes nothing in this build. */
  public boolean isConcernedBy(Change change) {
    return !change.entry().early() || canUse(change);
  }

  /** A change's id in the build's type; none if that cannot hold it. */
  public Ids idOf(Change change) {
    return change.keys().ids().select(change.index()).as(idType);
  }

  /** Ids that are given as text, less those that the build's type cannot hold. */
  public Ids ids(Collection<String> texts) {
    return Ids.of(texts.toArray(String[]::new)).as(idType);
  }

  /**
   * Rows of an entry, with this build's id type and columns. A value is null if the entry lacks its
   * column, or if the column's new type cannot hold it.
   */
  Rows fit(Rows stored) {
    List<Values> columns = shape.columns().stream().map(column -> fit(stored, column)).toList();
    return new Rows(
        stored.ids().as(idType), stored.vectors(), new ColumnBlock(shape.columns(), columns));
  }

  private static Values fit(Rows rows, Column wanted) {
    Values stored = rows.columns().find(wanted.name()).orElse(null);
    if (stored != null && stored.type().equals(wanted.type())) {
      return stored;
    }
    Values fitted = new Values(wanted.type());
    for (int row = 0; row < rows.size(); row++) {
      try {
        fitted.add(stored == null ? null : stored.get(row));
      } catch (Conversion.Misfit e) {
        fitted.addNull();
      }
    }
    return fitted;
  }
}
