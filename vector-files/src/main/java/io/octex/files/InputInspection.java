package io.octex.files;

import io.octex.files.column.Columns;
import io.octex.files.formats.Formats;
import io.octex.files.io.DataFile;
import io.octex.files.io.Location;
import io.octex.files.io.OpenFile;
import io.octex.files.listing.FileListing;
import io.octex.files.row.IdKind;
import io.octex.files.spi.Format;
import io.octex.files.spi.PandasIndex;
import io.octex.files.spi.Piece;
import io.octex.lattice.column.Column;
import io.octex.lattice.data.Parallel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Inspects every file of an input, checks that they agree, and numbers their rows in order. */
final class InputInspection {
  private InputInspection() {}

  static VectorInput run(Format.Role role, String location, Columns columns, Configuration hadoop)
      throws IOException {
    Location root = Location.parse(location, hadoop);
    List<InspectedFile> files =
        Parallel.map(FileListing.list(root, hadoop), file -> inspect(file, columns, role, hadoop))
            .stream()
            .flatMap(Optional::stream)
            .toList();
    if (files.isEmpty()) {
      throw root.invalid("the input has no rows");
    }
    int dimension = commonDimension(root, files);
    IdKind ids = commonIds(files);
    String vectorColumn = commonColumn(files, Columns::vector, "vectors");
    String idColumn = commonColumn(files, Columns::id, "ids");

    ValueColumns values = new ValueColumns(columns.values(), role);
    List<Column> valueColumns = values.columns(files);
    List<Split> splits = new ArrayList<>();
    long position = 0;
    for (InspectedFile each : files) {
      Optional<PandasIndex> index = each.contents().unusedIndex();
      if (index.isPresent()) {
        index.get().requireSameAsPositions(each.file().location(), position);
      }
      long row = 0;
      for (Piece piece : values.pieces(each)) {
        splits.add(
            new PieceSplit(
                each.file(),
                each.format().title(),
                piece,
                row,
                position,
                dimension,
                ids.type(),
                valueColumns,
                columns.cast()));
        row += piece.rows();
        position += piece.rows();
      }
    }
    return new VectorInput(
        dimension,
        ids.type(),
        ids == IdKind.POSITIONS,
        List.copyOf(splits),
        vectorColumn,
        idColumn,
        valueColumns,
        files.stream()
            .flatMap(each -> each.contents().values().names().stream())
            .distinct()
            .toList());
  }

  private static Optional<InspectedFile> inspect(
      DataFile file, Columns columns, Format.Role role, Configuration hadoop) throws IOException {
    Format format = Formats.of(file, hadoop);
    return OpenFile.read(file, format.title(), hadoop, open -> format.inspect(open, columns, role))
        .map(contents -> new InspectedFile(file, format, contents));
  }

  private static int commonDimension(Location root, List<InspectedFile> files) {
    List<InspectedFile> known =
        files.stream().filter(each -> each.contents().dimension().isPresent()).toList();
    if (known.isEmpty()) {
      throw root.invalid("every vector is null or empty");
    }
    InspectedFile first = known.get(0);
    first.file().location().checkDimension(first.dimension());
    for (InspectedFile each : known) {
      if (each.dimension() != first.dimension()) {
        throw each.differs("dimension " + each.dimension(), first, first.dimension());
      }
    }
    return first.dimension();
  }

  private static IdKind commonIds(List<InspectedFile> files) {
    InspectedFile widest = files.get(0);
    for (InspectedFile each : files) {
      Optional<IdKind> joined = widest.ids().join(each.ids());
      if (joined.isEmpty()) {
        throw each.differs(each.ids(), widest, widest.ids());
      }
      if (joined.get() != widest.ids()) {
        widest = each;
      }
    }
    return widest.ids();
  }

  /** Columns are found file by file, so a folder could mix the title's vectors with the body's. */
  private static @Nullable String commonColumn(
      List<InspectedFile> files, Function<Columns, @Nullable String> column, String role) {
    Function<InspectedFile, @Nullable String> name =
        each -> column.apply(each.contents().columns());
    List<InspectedFile> named = files.stream().filter(each -> name.apply(each) != null).toList();
    for (InspectedFile each : named) {
      String first = "'" + name.apply(named.get(0)) + "'";
      String own = "'" + name.apply(each) + "'";
      if (!own.equalsIgnoreCase(first)) {
        throw each.differs("its " + role + " in " + own, named.get(0), "them in " + first);
      }
    }
    return named.isEmpty() ? null : name.apply(named.get(0));
  }
}
