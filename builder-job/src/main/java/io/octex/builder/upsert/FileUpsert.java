package io.octex.builder.upsert;

import io.octex.files.Split;
import io.octex.files.VectorFiles;
import io.octex.files.VectorInput;
import io.octex.files.column.Columns;
import io.octex.format.Manifest;
import io.octex.format.changes.Rows;
import io.octex.format.changes.UpsertChecks;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.OptionName;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * The rows of an upsert, from any input that a build takes.
 *
 * @param ignoredColumns the input's columns that the index does not store
 */
public record FileUpsert(Rows rows, List<String> ignoredColumns) {
  /** For an upsert that only deletes. */
  public static FileUpsert none(Manifest live) {
    return new FileUpsert(
        new Rows(new Ids(live.idType()), new float[0], ColumnBlock.NONE), List.of());
  }

  /**
   * Reads the live version's columns, in its types.
   *
   * @param input a file, a folder or a glob
   * @param named the columns of the ids and the vectors, where the user has named them
   */
  public static FileUpsert read(String input, Columns named, Manifest live, Configuration hadoop)
      throws IOException {
    Columns wanted = named.following(live.idType(), live.columns()).withTypedValues(live.columns());
    VectorInput files = VectorFiles.open(input, wanted, hadoop);
    InvalidInputException.check(
        !files.positional(),
        input + " has no id column, which an upsert needs; name one with " + OptionName.ID_COLUMN);
    UpsertChecks.checkDimension(input, live, files.dimension());
    GatheredRows rows = new GatheredRows(input, files.idType(), live.dimension(), live.columns());
    for (Split split : files.splits()) {
      split.forEachBlock(hadoop, rows::add);
    }
    return new FileUpsert(
        rows.rows(), IgnoredColumns.among(files.columnNames(), files.columns(), live.columns()));
  }
}
