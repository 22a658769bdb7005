package io.octex.files.formats.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.files.value.BadValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column of the loaded batch, descending through the structs around it and resolving its
 * dictionary.
 */
final class ArrowColumn {
  /** Where a row's value is. */
  record Cell(FieldVector values, int index) {}

  private final ArrowBatches batches;
  private final List<FieldVector> path = new ArrayList<>();

  ArrowColumn(ArrowBatches batches, List<String> names) throws IOException {
    this.batches = batches;
    path.add(batches.getVectorSchemaRoot().getVector(names.get(0)));
    for (String name : names.subList(1, names.size())) {
      path.add(((StructVector) path.get(path.size() - 1)).getChild(name));
    }
  }

  /**
   * Empty if the value or any struct around it is null; the fields of a null struct hold arbitrary
   * values.
   */
  Optional<Cell> cell(int row) {
    for (FieldVector level : path) {
      if (level.isNull(row)) {
        return Optional.empty();
      }
    }
    return resolve(path.get(path.size() - 1), row);
  }

  /** Looks up a value that is not null in its dictionary, if it has one. */
  private Optional<Cell> resolve(FieldVector values, int row) {
    DictionaryEncoding encoding = values.getField().getDictionary();
    if (encoding == null) {
      return Optional.of(new Cell(values, row));
    }
    FieldVector entries = batches.lookup(encoding.getId()).getVector();
    long stated = ((BaseIntVector) values).getValueAsLong(row);
    int entry = (int) Objects.checkIndex(stated, entries.getValueCount());
    return entries.isNull(entry) ? Optional.empty() : Optional.of(new Cell(entries, entry));
  }

  /** The value of a column that {@link ArrowScalars#typeOf} knows. */
  @Nullable Object value(int row) {
    return cell(row).map(this::valueOf).orElse(null);
  }

  private Object valueOf(Cell cell) {
    if (!ArrowLists.isList(cell.values().getField())) {
      return ArrowScalars.read(cell.values(), cell.index());
    }
    ArrowLists.Range list = ArrowLists.range(cell.values(), cell.index());
    return BadValue.ofList(list.end() - list.start())
        .orElseGet(
            () -> {
              List<@Nullable Object> elements = new ArrayList<>();
              for (int i = list.start(); i < list.end(); i++) {
                elements.add(
                    list.isNull(i)
                        ? null
                        : resolve(list.values(), i).map(this::valueOf).orElse(null));
              }
              return elements;
            });
  }

  /** The value of a string column. A null is given as empty text. */
  String text(int row) throws IOException {
    Optional<Cell> cell = cell(row);
    if (cell.isEmpty()) {
      return "";
    }
    VariableWidthFieldVector strings = (VariableWidthFieldVector) cell.get().values();
    // The length comes first, so that a corrupt one is never allocated.
    if (strings.getValueLength(cell.get().index()) > batches.allocatedBytes()) {
      throw new IOException("a string is longer than its batch");
    }
    return new String(strings.get(cell.get().index()), UTF_8);
  }
}
