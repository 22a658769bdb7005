package io.octex.files.formats.arrow;

import io.octex.files.column.Columns;
import io.octex.files.io.OpenFile;
import io.octex.files.spi.Format;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Arrow's file format, which is also Feather 2, and its stream format, which Hugging Face uses. */
public final class ArrowFormat implements Format {
  @Override
  public String title() {
    return "Arrow";
  }

  @Override
  public List<String> extensions() {
    return List.of(".arrow", ".arrows", ".feather", ".ipc");
  }

  @Override
  public Optional<Contents> inspect(OpenFile file, Columns columns, Role role) throws IOException {
    ArrowIndex index = ArrowIndex.read(file);
    long rows = index.entries().stream().mapToLong(ArrowIndex.Entry::rows).sum();
    return rows == 0
        ? Optional.empty()
        : Optional.of(new ArrowTable(file, index).contents(file, columns, rows));
  }
}
