package io.octex.builder.input;

import io.octex.builder.spark.SparkInternals.RawRow;
import io.octex.files.RowBlock;
import io.octex.files.Split;
import io.octex.files.row.BadRow;
import io.octex.files.row.Row;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** Gathers Spark's rows into blocks. */
final class DatasetReader implements Split.Reader {
  private static final int BLOCK_VALUES = 1 << 18;

  private final Iterator<RawRow> rows;
  private final String name;
  private final DatasetRow decoder;
  private final int dimension;
  private final Row row = new Row();
  private final Row indices = new Row();

  DatasetReader(Iterator<RawRow> rows, String name, DatasetRow decoder, int dimension) {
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
    int capacity = BLOCK_VALUES / dimension;
    Ids ids = new Ids(decoder.idType());
    float[] values = new float[capacity * dimension];
    List<BadRow> badRows = new ArrayList<>();
    for (int seen = 0; seen < capacity && rows.hasNext(); seen++) {
      decoder.read(rows.next(), row, indices);
      String fault = row.fault(dimension);
      if (fault == null) {
        row.copyTo(values, ids.size() * dimension);
        row.id().addTo(ids);
      } else {
        String which = row.id().isPresent() ? "id " + row.id().text(ids.type()) : "a row";
        badRows.add(new BadRow(name, which, fault));
      }
    }
    return Optional.of(new RowBlock(ids, Arrays.copyOf(values, ids.size() * dimension), badRows));
  }

  /** Does nothing, since Spark closes the rows' source itself. */
  @Override
  public void close() {}
}
