package io.octex.builder.upsert;

import io.octex.files.RowBlock;
import io.octex.format.changes.Rows;
import io.octex.format.changes.UpsertChecks;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;

/** Gathers blocks of rows into one upsert, and refuses it as soon as it is bad or too large. */
public final class GatheredRows {
  private final String source;
  private final int dimension;
  private final Ids ids;
  private final List<float[]> vectors = new ArrayList<>();
  private final ColumnBlock columns;

  public GatheredRows(String source, IdType idType, int dimension, List<Column> columns) {
    this.source = source;
    this.dimension = dimension;
    ids = new Ids(idType);
    this.columns = new ColumnBlock(columns);
  }

  public void add(RowBlock block) {
    block.requireNoBadRows();
    add(new Rows(block.ids(), block.values(), block.columns()));
  }

  public void add(Rows rows) {
    UpsertChecks.checkSize(
        source,
        dimension,
        (long) ids.size() + rows.size(),
        columns.bytes() + rows.columns().bytes());
    ids.addAll(rows.ids());
    vectors.add(rows.vectors());
    columns.addAll(rows.columns());
  }

  public Rows rows() {
    FloatBuffer all = FloatBuffer.allocate(ids.size() * dimension);
    vectors.forEach(all::put);
    return new Rows(ids, all.array(), columns);
  }
}
