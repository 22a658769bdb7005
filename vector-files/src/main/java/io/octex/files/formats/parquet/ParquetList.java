package io.octex.files.formats.parquet;

import io.octex.files.row.Row;
import io.octex.files.spi.Piece;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A Parquet column whose rows are lists of numbers.
 *
 * @param entryLevel the lowest definition level at which a list has an entry, be it null; one below
 *     it the list is empty, and further below it is null
 */
record ParquetList(ParquetLeaf leaf, ParquetNumber element, int entryLevel)
    implements ParquetField {
  static Optional<ParquetList> of(ParquetNode field) {
    return entry(field)
        .flatMap(
            entry -> {
              ParquetNode element = element(field, entry);
              return element
                  .number()
                  .filter(number -> element.repetitionLevel() == 1)
                  .map(number -> new ParquetList(element.leaf(), number, entry.presentLevel()));
            });
  }

  /** The repeated field of a list, which is the list itself if it has no annotation. */
  static Optional<ParquetNode> entry(ParquetNode field) {
    return (field.isAnnotatedList() ? field.onlyChild() : Optional.of(field))
        .filter(entry -> entry.repetitionLevel() == 1);
  }

  /**
   * The value within an entry, in the two-level and the three-level layout. BigQuery puts one more
   * struct around it.
   */
  static ParquetNode element(ParquetNode field, ParquetNode entry) {
    ParquetNode element = field.isAnnotatedList() ? entry.onlyChild().orElse(entry) : entry;
    return element
        .onlyChild()
        .filter(inner -> inner.type().getName().equals("element"))
        .orElse(element);
  }

  @Override
  public List<ParquetLeaf> leaves() {
    return List.of(leaf);
  }

  @Override
  public Piece.Cursor cursor(Function<ParquetLeaf, ParquetValues> values) {
    ParquetValues entries = values.apply(leaf);
    ParquetElements elements = new ParquetElements(leaf, element);
    return row -> read(entries, elements, row);
  }

  private void read(ParquetValues entries, ParquetElements elements, Row row) throws IOException {
    int firstLevel = entries.definitionLevel();
    if (firstLevel < entryLevel) {
      if (firstLevel < entryLevel - 1) {
        row.rejectNull();
      }
      entries.consume();
      return;
    }
    do {
      if (entries.isPresent()) {
        int count = entries.run();
        elements.read(entries.page(), count, row);
        entries.consume(count);
      } else {
        row.addOther("null");
        entries.consume();
      }
    } while (entries.continuesRow());
  }
}
