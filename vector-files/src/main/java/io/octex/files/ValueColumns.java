package io.octex.files;

import io.octex.files.column.ValueRequest;
import io.octex.files.io.Location;
import io.octex.files.spi.Piece;
import io.octex.files.value.InferredType;
import io.octex.files.value.Literal;
import io.octex.files.value.MatchedColumns;
import io.octex.files.value.PartitionFolders;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.data.InvalidInputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Settles the requested columns over all files of an input. A file's own column comes before a
 * folder's, and a file with neither has nulls.
 */
record ValueColumns(List<ValueRequest> requests) {
  /** Each with the type that was requested, or else one that holds the values of all files. */
  List<Column> columns(List<InspectedFile> files) {
    List<Column> columns = new ArrayList<>();
    for (int number = 0; number < requests.size(); number++) {
      columns.add(new Column(requests.get(number).name(), type(number, files)));
    }
    return List.copyOf(columns);
  }

  /** A file's pieces, whose cursors also fill in the columns that come from its folders. */
  List<Piece> pieces(InspectedFile file) {
    Map<Integer, @Nullable Literal> constants = fromFolders(file);
    return constants.isEmpty()
        ? file.contents().pieces()
        : file.contents().pieces().stream()
            .map(piece -> piece.with(opened -> row -> constants.forEach(row::setColumn)))
            .toList();
  }

  private ColumnType type(int number, List<InspectedFile> files) {
    ValueRequest request = requests.get(number);
    InferredType common = null;
    InspectedFile decisive = files.get(0);
    for (InspectedFile file : files) {
      InferredType own = found(number, file);
      if (own == null) {
        continue;
      }
      if (request.type() != null) {
        return request.type();
      }
      Optional<InferredType> joined = common == null ? Optional.of(own) : common.join(own);
      if (joined.isEmpty()) {
        throw file.differs(
            "'" + request.name() + "' as " + own.type(),
            decisive,
            "it as "
                + Objects.requireNonNull(common).type()
                + "; choose one, as in "
                + request.name()
                + ":"
                + own.type());
      }
      decisive = joined.get().equals(common) ? decisive : file;
      common = joined.get();
    }
    if (common == null) {
      throw missing(request.name(), files.get(0));
    }
    boolean untypedScalars = common.text() && common.type().element() == null;
    return request.prefersString() && untypedScalars ? ColumnType.STRING : common.type();
  }

  private @Nullable InferredType found(int number, InspectedFile file) {
    Map<Integer, @Nullable Literal> constants = fromFolders(file);
    if (!constants.containsKey(number)) {
      return file.contents().values().types().get(number);
    }
    Literal constant = constants.get(number);
    return constant == null ? InferredType.NOTHING : constant.type();
  }

  private Map<Integer, @Nullable Literal> fromFolders(InspectedFile file) {
    Map<Integer, InferredType> own = file.contents().values().types();
    Map<Integer, @Nullable Literal> constants = new HashMap<>();
    if (own.size() < requests.size()) {
      PartitionFolders folders = new PartitionFolders(file.file().location());
      for (int number = 0; number < requests.size(); number++) {
        String name = requests.get(number).name();
        if (!own.containsKey(number) && folders.names().contains(name)) {
          constants.put(number, folders.value(name));
        }
      }
    }
    return constants;
  }

  private static InvalidInputException missing(String name, InspectedFile first) {
    Location file = first.file().location();
    String offered =
        Stream.concat(
                Stream.of(first.contents().values().offered()).filter(text -> !text.isEmpty()),
                new PartitionFolders(file).names().stream().map(folder -> folder + " (folder)"))
            .collect(Collectors.joining(", "));
    return MatchedColumns.missing(file.toString(), name, offered);
  }
}
