package io.octex.cli.option;

import io.octex.files.column.Columns;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The columns of the file that a command reads. */
public final class ColumnOptions {
  @Option(
      names = "--vector-column",
      paramLabel = "NAME",
      description = "The column of vectors, where it is not obvious.")
  public @Nullable String vector;

  @Option(
      names = "--id-column",
      paramLabel = "NAME",
      description = "The column of ids. Without one, a row's id is its position.")
  public @Nullable String id;

  public Columns columns() {
    return new Columns(id, vector);
  }
}
