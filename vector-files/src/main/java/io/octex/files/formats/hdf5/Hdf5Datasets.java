package io.octex.files.formats.hdf5;

import io.jhdf.HdfFile;
import io.jhdf.api.Dataset;
import io.jhdf.api.Group;
import io.jhdf.api.Node;
import io.jhdf.exceptions.HdfException;
import io.jhdf.exceptions.UnsupportedHdfException;
import io.jhdf.object.datatype.DataType;
import io.jhdf.object.datatype.EnumDataType;
import io.jhdf.object.datatype.FixedPoint;
import io.octex.files.column.ColumnChoice;
import io.octex.files.column.Columns;
import io.octex.files.column.InputColumn;
import io.octex.files.column.InputColumn.Kind;
import io.octex.files.formats.matrix.NumberType;
import io.octex.files.io.OpenFile;
import io.octex.files.spi.Piece;
import io.octex.files.value.BadValue;
import io.octex.files.value.InferredType;
import io.octex.files.value.MatchedColumns;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.data.OptionName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** The datasets of an HDF5 file, as the columns that vectors and ids are chosen from. */
final class Hdf5Datasets {
  /** h5py writes booleans as an enumeration of these. */
  private static final Set<String> BOOLEANS = Set.of("FALSE", "TRUE");

  /**
   * The datasets of the ann-benchmarks layout. Each has a fixed role, so none is used when another
   * is missing.
   */
  private static final Set<String> BENCHMARK = Set.of("train", "test", "neighbors", "distances");

  private final OpenFile file;
  private final Map<InputColumn, Dataset> datasets = new LinkedHashMap<>();

  Hdf5Datasets(OpenFile file, HdfFile root) {
    this.file = file;
    add(root, List.of(), new HashSet<>());
  }

  Dataset get(InputColumn column) {
    return Objects.requireNonNull(datasets.get(column));
  }

  /** The requested dataset, or else the benchmark's {@code usual} one, or else the only matrix. */
  InputColumn vectors(@Nullable String requested, String usual) {
    boolean benchmark =
        datasets.keySet().stream().anyMatch(column -> BENCHMARK.contains(column.name()));
    return requested == null && benchmark
        ? named(usual, "; choose one with " + OptionName.VECTOR_COLUMN)
        : choice(datasets.keySet().stream()).vectorColumn(dotted(requested));
  }

  /** {@code advice} ends the message if there is no such dataset. */
  InputColumn named(String name, String advice) {
    return datasets.keySet().stream()
        .filter(column -> column.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                file.invalid(
                    "there is no dataset '"
                        + name
                        + "'; the file holds "
                        + InputColumn.describe(List.copyOf(datasets.keySet()))
                        + advice));
  }

  /**
   * The dataset of ids. Unless the user names it, only datasets with one entry for each vector are
   * considered.
   */
  Optional<InputColumn> ids(@Nullable String requested, InputColumn vectors) {
    long rows = rows(vectors);
    Optional<InputColumn> ids =
        choice(
                datasets.keySet().stream()
                    .filter(column -> requested != null || rows(column) == rows))
            .idColumn(dotted(requested));
    if (ids.isPresent() && rows(ids.get()) != rows) {
      throw file.invalid(ids.get() + " does not have an id for each row of " + vectors);
    }
    if (ids.isPresent()
        && requested == null
        && vectors.name().equals("test")
        && datasets.keySet().stream()
            .anyMatch(other -> other.name().equals("train") && rows(other) == rows)) {
      throw file.invalid(
          ids.get()
              + " could belong to train or to test; choose it with "
              + OptionName.ID_COLUMN
              + ", or number the rows with "
              + OptionName.ROW_POSITIONS);
    }
    return ids;
  }

  MatchedColumns values(Columns requested) {
    return MatchedColumns.of(
        file.location().toString(),
        List.copyOf(datasets.keySet()),
        requested,
        column -> typeOf(get(column)));
  }

  /** The same pieces, whose rows also get the requested columns. */
  List<Piece> withValues(Columns requested, InputColumn vectors, List<Piece> pieces) {
    List<Piece> filled = pieces;
    for (Map.Entry<Integer, InputColumn> column :
        MatchedColumns.choose(file.location().toString(), List.copyOf(datasets.keySet()), requested)
            .entrySet()) {
      if (rows(column.getValue()) != rows(vectors)) {
        throw file.invalid(column.getValue() + " does not have a value for each row of " + vectors);
      }
      filled = Hdf5Entries.attach(file, get(column.getValue()), filled, decoder(column.getKey()));
    }
    return filled;
  }

  private long rows(InputColumn column) {
    long[] shape = get(column).getDimensionsAsLong();
    return shape.length == 0 ? -1 : shape[0];
  }

  private ColumnChoice choice(Stream<InputColumn> columns) {
    return new ColumnChoice(file.location().toString(), columns.toList());
  }

  /** HDF5's own way to name a nested dataset is /group/name. */
  private static @Nullable String dotted(@Nullable String name) {
    return name == null ? null : StringUtils.removeStart(name, "/").replace('/', '.');
  }

  /** Links are not followed, and a group that holds itself is visited once. */
  private void add(Group group, List<String> parent, Set<Long> seen) {
    for (Node node : new TreeMap<>(children(group)).values()) {
      List<String> path = new ArrayList<>(parent);
      path.add(node.getName());
      if (node instanceof Dataset dataset) {
        datasets.put(describe(path, dataset), dataset);
      } else if (node instanceof Group inner && seen.add(inner.getAddress())) {
        add(inner, path, seen);
      }
    }
  }

  private Map<String, Node> children(Group group) {
    try {
      return group.getChildren();
    } catch (HdfException e) {
      if (ExceptionUtils.indexOfType(e, UnsupportedHdfException.class) < 0) {
        throw e;
      }
      if (!(group instanceof HdfFile)) {
        // What the library cannot read in a group need not stop the rest of the file.
        return Map.of();
      }
      throw file.location()
          .invalid(
              "the file uses an HDF5 feature that cannot be read; save it without libver=\"latest\"",
              e);
    }
  }

  private static InputColumn describe(List<String> path, Dataset dataset) {
    long[] shape = dataset.getDimensionsAsLong();
    Optional<NumberType> element = Hdf5Format.elementOf(dataset.getDataType());
    boolean strings = Hdf5Ids.isString(dataset.getDataType());
    boolean integers = element.filter(NumberType::isInteger).isPresent();
    Kind kind = Kind.OTHER;
    if ((shape.length == 1 || (shape.length == 2 && shape[1] == 1))
        && (strings || element.isPresent())) {
      kind = strings || integers ? Kind.INTEGER_OR_STRING : Kind.FLOAT;
    } else if (shape.length == 2 && element.isPresent()) {
      kind = integers ? Kind.INTEGER_LIST : Kind.FLOAT_LIST;
    }
    String type =
        element
            .map(number -> number.name().toLowerCase(Locale.ROOT))
            .orElse(strings ? "string" : "another type");
    return new InputColumn(path, kind, type + " " + Arrays.toString(shape), false);
  }

  /** Nothing for a dataset that cannot be stored. */
  private static Optional<InferredType> typeOf(Dataset dataset) {
    long[] shape = dataset.getDimensionsAsLong();
    DataType type = dataset.getDataType();
    if (shape.length != 1 && (shape.length != 2 || shape[1] != 1)) {
      return Optional.empty();
    } else if (Hdf5Ids.isString(type)) {
      return Optional.of(InferredType.of(ColumnType.STRING));
    } else if (type instanceof EnumDataType names) {
      return Optional.of(
          InferredType.of(
              Set.copyOf(names.getEnumMapping().values()).equals(BOOLEANS)
                  ? ColumnType.BOOLEAN
                  : ColumnType.STRING));
    }
    return Hdf5Format.elementOf(type)
        .map(
            number ->
                InferredType.of(
                    type instanceof FixedPoint integer
                        ? ColumnType.integer(Byte.SIZE * type.getSize(), integer.isSigned())
                        : type.getSize() == Double.BYTES ? ColumnType.DOUBLE : ColumnType.FLOAT));
  }

  private static Hdf5Entries.Decoder decoder(int number) {
    return (entry, type, row) -> row.setColumn(number, valueOf(entry));
  }

  private static Object valueOf(Object entry) {
    if (entry instanceof String text && Hdf5Entries.isUndecoded(text)) {
      return new BadValue(
          "holds text that is not in its dataset's encoding; save it as UTF-8 strings");
    }
    return entry instanceof Byte || entry instanceof Short || entry instanceof Integer
        ? (Object) ((Number) entry).longValue()
        : entry;
  }
}
