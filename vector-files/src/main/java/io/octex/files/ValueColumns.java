package io.octex.files;

import io.octex.files.column.ValueRequest;
import io.octex.files.io.Location;
import io.octex.files.spi.Format;
import io.octex.files.spi.Piece;
import io.octex.files.value.FoundType;
import io.octex.files.value.InferredType;
import io.octex.files.value.MatchedColumns;
import io.octex.files.value.PartitionFolders;
import io.octex.files.value.TypeGuess;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Literal;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.OptionName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Settles the requested columns over all files of an input. A file's own column comes before a
 * folder's, and a file with neither has nulls.
 */
record ValueColumns(List<ValueRequest> requests, Format.Role role) {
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
    List<Map.Entry<InspectedFile, FoundType>> found =
        files.stream()
            .flatMap(file -> found(number, file).map(own -> Map.entry(file, own)).stream())
            .toList();
    // Only the index can tell a column of omitted nulls from a misspelt name.
    boolean omitted =
        request.type() != null
            && !request.isCast()
            && files.stream().allMatch(file -> file.format().omitsNulls());
    if (found.isEmpty() && !omitted) {
      throw missing(request.name(), files.get(0));
    } else if (request.type() != null) {
      return request.type();
    }
    InferredType stated = InferredType.NOTHING;
    InspectedFile decisive = files.get(0);
    TypeGuess text = null;
    for (Map.Entry<InspectedFile, FoundType> file : found) {
      if (file.getValue() instanceof InferredType own) {
        Optional<InferredType> joined = stated.join(own);
        if (joined.isEmpty()) {
          throw file.getKey()
              .differs(
                  "'" + request.name() + "' as " + own.type(),
                  decisive,
                  "it as "
                      + stated.type()
                      + "; choose one, as in "
                      + OptionName.COLUMNS
                      + " "
                      + request.name()
                      + ":"
                      + own.type());
        }
        decisive = joined.get().equals(stated) ? decisive : file.getKey();
        stated = joined.get();
      } else {
        text = text == null ? new TypeGuess(request) : text;
        text.addAll((TypeGuess) file.getValue());
      }
    }
    // A query's string is read as the type of the column that it is compared with. So that is also
    // the type for its nulls, to which writers give any type at all.
    if (text != null) {
      return text.type(stated, role == Format.Role.BASE);
    }
    boolean untyped = role != Format.Role.BASE && stated.empty() && stated.type().element() == null;
    return untyped ? ColumnType.STRING : stated.type();
  }

  private Optional<FoundType> found(int number, InspectedFile file) {
    Map<Integer, @Nullable Literal> constants = fromFolders(file);
    if (!constants.containsKey(number)) {
      return Optional.ofNullable(file.contents().values().types().get(number));
    }
    TypeGuess guess = new TypeGuess(requests.get(number));
    guess.observe(constants.get(number), () -> file.file().location() + ": a folder above it");
    return Optional.of(guess);
  }

  private Map<Integer, @Nullable Literal> fromFolders(InspectedFile file) {
    Map<Integer, FoundType> own = file.contents().values().types();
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
