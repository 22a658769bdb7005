package io.octex.builder.input;

import io.octex.builder.spark.SparkInternals.RawRow;
import io.octex.files.RowBlock;
import io.octex.files.RowBlockBuilder;
import io.octex.files.Split;
import io.octex.files.row.Row;
import io.octex.lattice.column.Column;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Gathers Spark's rows into blocks. */
final class DatasetReader implements Split.Reader {
  private static final int BLOCK_VALUES = 1 << 18;

  private final Iterator<RawRow> rows;
  private final String name;
  private final DatasetRow decoder;
  private final int dimension;
  private final List<Column> columns;
  private final Set<String> cast;
  private final Row row = new Row();
  private final Row indices = new Row();

  DatasetReader(
      Iterator<RawRow> rows,
      String name,
      DatasetRow decoder,
      int dimension,
      List<Column> columns,
      Set<String> cast) {
    this.cast = cast;
    this.columns = columns;
    this.rows = rows;
    this.name = name;
    this.decoder = decoder;
    this.dimension = dimension;
  }

  @Override
  public Optional<RowBlock> next() throws IOException {
    if (!rows.hasNext()) {
      return Optional.empty();
    }
    RowBlockBuilder block =
        new RowBlockBuilder(
            name, dimension, decoder.idType(), columns, cast, BLOCK_VALUES / dimension);
    while (!block.isFull() && rows.hasNext()) {
      decoder.read(rows.next(), row, indices);
      block.add(row, 0, () -> "a row");
    }
    return Optional.of(block.build());
  }

  /** Does nothing, since Spark closes the rows' source itself. */
  @Override
  public void close() {}
}
