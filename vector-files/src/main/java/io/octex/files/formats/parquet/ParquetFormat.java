package io.octex.files.formats.parquet;

import io.octex.files.column.Columns;
import io.octex.files.io.OpenFile;
import io.octex.files.spi.Format;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Parquet files with a column of vectors and, optionally, a column of ids. */
public final class ParquetFormat implements Format {
  public static final String MAGIC = "PAR1";

  @Override
  public String title() {
    return "Parquet";
  }

  @Override
  public List<String> extensions() {
    return List.of(".parquet", ".parq", ".pq", ".parquet.gzip");
  }

  @Override
  public Optional<Contents> inspect(OpenFile file, Columns columns, Role role) throws IOException {
    ParquetTable table = new ParquetTable(file);
    return table.rows() == 0
        ? Optional.empty()
        : Optional.of(table.contents(file, columns, table.rows()));
  }
}
