package io.octex.files.formats.parquet;

import io.octex.files.spi.Piece;
import io.octex.files.value.BadValue;
import io.octex.lattice.column.ColumnType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet column that is stored with each id.
 *
 * @param number its number in a row
 * @param entryLevel as in {@link ParquetList}, if the leaf is repeated
 */
record ParquetColumn(int number, ParquetLeaf leaf, ParquetScalar scalar, int entryLevel)
    implements ParquetField {
  /** Nothing for a column whose values cannot be stored. */
  static Optional<ParquetColumn> of(int number, ParquetNode field, boolean legacyCalendar) {
    Optional<ParquetNode> entry = ParquetList.entry(field);
    ParquetNode value = entry.map(found -> ParquetList.element(field, found)).orElse(field);
    if (!value.type().isPrimitive() || value.repetitionLevel() != (entry.isPresent() ? 1 : 0)) {
      return Optional.empty();
    }
    return ParquetScalar.of(value.type().asPrimitiveType())
        .filter(scalar -> entry.isEmpty() || scalar.type().fitsInList())
        .map(scalar -> legacyCalendar ? scalar.refusingEarlyTimes() : scalar)
        .map(
            scalar ->
                new ParquetColumn(
                    number, value.leaf(), scalar, entry.map(ParquetNode::presentLevel).orElse(0)));
  }

  ColumnType type() {
    return leaf.repetitionLevel() == 0 ? scalar.type() : ColumnType.list(scalar.type());
  }

  @Override
  public List<ParquetLeaf> leaves() {
    return List.of(leaf);
  }

  @Override
  public Piece.Cursor cursor(Function<ParquetLeaf, ParquetValues> values) {
    ParquetValues own = values.apply(leaf);
    return row -> row.setColumn(number, leaf.repetitionLevel() == 0 ? next(own) : nextList(own));
  }

  private @Nullable Object next(ParquetValues values) throws IOException {
    Object value = values.isPresent() ? scalar.decoder().read(values.reader()) : null;
    values.consume();
    return value;
  }

  private @Nullable Object nextList(ParquetValues entries) throws IOException {
    int firstLevel = entries.definitionLevel();
    if (firstLevel < entryLevel) {
      entries.consume();
      return firstLevel < entryLevel - 1 ? null : List.of();
    }
    List<@Nullable Object> elements = new ArrayList<>();
    do {
      Object element = next(entries);
      if (BadValue.ofList(elements.size()).isEmpty()) {
        elements.add(element);
      }
    } while (entries.continuesRow());
    return elements;
  }
}
