package io.octex.files;

import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Metric;
import io.octex.lattice.data.OptionName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Opens users' vector files. A location is a file, a folder or a glob, on any Hadoop file system.
 *
 * <p>A user's mistake is an {@link InvalidInputException}, here and in the splits' readers. An
 * {@link IOException} means that storage failed.
 */
public final class VectorFiles {
  private VectorFiles() {}

  /** Checks the vectors to be indexed and cuts them into splits. */
  public static VectorInput open(String location, Columns columns, Configuration hadoop)
      throws IOException {
    return openAs(Format.Role.BASE, location, columns, hadoop);
  }

  /** As {@link #open}, except that an HDF5 file gives {@code test} in place of {@code train}. */
  public static VectorInput openQueries(String location, Columns columns, Configuration hadoop)
      throws IOException {
    return openAs(Format.Role.QUERIES, location, columns, hadoop);
  }

  /**
   * The metric that the files state, as HDF5 files can. Ask only if the user has chosen none.
   *
   * @throws InvalidInputException if they state several, or one that is not offered
   */
  public static Optional<Metric> statedMetric(String location, Configuration hadoop)
      throws IOException {
    Location root = Location.parse(location, hadoop);
    Hdf5Format hdf5 = new Hdf5Format();
    Set<Metric> stated = new TreeSet<>();
    for (DataFile file : FileListing.list(root, hadoop)) {
      if (hdf5.matches(file.location())) {
        OpenFile.read(file, hdf5.title(), hadoop, Hdf5Format::metric).ifPresent(stated::add);
      }
    }
    if (stated.size() > 1) {
      throw root.invalid(
          "the files state the metrics " + stated + "; choose with " + OptionName.METRIC);
    }
    return stated.stream().findFirst();
  }

  /**
   * Refuses an index that is yet to be written into a folder of input. The first build would
   * succeed, and every later one would meet the index's files.
   */
  public static void refuseIndexInside(String location, String index, Configuration hadoop)
      throws IOException {
    Path input = Location.parse(location, hadoop).path();
    Location inner = Location.parse(index, hadoop);
    for (Path folder = inner.path(); folder != null; folder = folder.getParent()) {
      if (folder.equals(input)) {
        throw Folder.indexInside(inner);
      }
      if (Folder.passesOver(folder.getName())) {
        return;
      }
    }
  }

  private static VectorInput openAs(
      Format.Role role, String location, Columns columns, Configuration hadoop) throws IOException {
    Location root = Location.parse(location, hadoop);
    List<Member> members =
        Parallel.map(FileListing.list(root, hadoop), file -> inspect(file, columns, role, hadoop))
            .stream()
            .flatMap(Optional::stream)
            .toList();
    if (members.isEmpty()) {
      throw root.invalid("the input has no rows");
    }
    int dimension = commonDimension(root, members);
    IdKind ids = commonIds(members);
    String vectorColumn = commonColumn(members, Columns::vector, "vectors");
    String idColumn = commonColumn(members, Columns::id, "ids");

    List<Split> splits = new ArrayList<>();
    long position = 0;
    for (Member member : members) {
      Optional<PandasIndex> index = member.contents().unusedIndex();
      if (index.isPresent()) {
        index.get().requireSameAsPositions(member.file().location(), position);
      }
      long row = 0;
      for (Piece piece : member.contents().pieces()) {
        splits.add(
            new PieceSplit(
                member.file(), member.formatName(), piece, row, position, dimension, ids.type()));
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
        idColumn);
  }

  private static Optional<Member> inspect(
      DataFile file, Columns columns, Format.Role role, Configuration hadoop) throws IOException {
    Format format = Formats.of(file, hadoop);
    return OpenFile.read(file, format.title(), hadoop, open -> format.inspect(open, columns, role))
        .map(contents -> new Member(file, format.title(), contents));
  }

  private static int commonDimension(Location root, List<Member> members) {
    List<Member> known =
        members.stream().filter(member -> member.contents().dimension().isPresent()).toList();
    if (known.isEmpty()) {
      throw root.invalid("every vector is null or empty");
    }
    Member first = known.get(0);
    first.file().location().checkDimension(first.dimension());
    for (Member member : known) {
      if (member.dimension() != first.dimension()) {
        throw member.differs("dimension " + member.dimension(), first, first.dimension());
      }
    }
    return first.dimension();
  }

  private static IdKind commonIds(List<Member> members) {
    Member widest = members.get(0);
    for (Member member : members) {
      Optional<IdKind> joined = widest.ids().join(member.ids());
      if (joined.isEmpty()) {
        throw member.differs(member.ids(), widest, widest.ids());
      }
      if (joined.get() != widest.ids()) {
        widest = member;
      }
    }
    return widest.ids();
  }

  /** Columns are found file by file, so a folder could mix the title's vectors with the body's. */
  private static @Nullable String commonColumn(
      List<Member> members, Function<Columns, @Nullable String> column, String role) {
    Function<Member, @Nullable String> name = member -> column.apply(member.contents().columns());
    List<Member> named = members.stream().filter(member -> name.apply(member) != null).toList();
    for (Member member : named) {
      String first = "'" + name.apply(named.get(0)) + "'";
      String own = "'" + name.apply(member) + "'";
      if (!own.equalsIgnoreCase(first)) {
        throw member.differs("its " + role + " in " + own, named.get(0), "them in " + first);
      }
    }
    return named.isEmpty() ? null : name.apply(named.get(0));
  }

  /** One file of an input. */
  private record Member(DataFile file, String formatName, Format.Contents contents) {
    int dimension() {
      return contents.dimension().orElseThrow();
    }

    IdKind ids() {
      return contents.ids();
    }

    InvalidInputException differs(Object own, Member other, Object others) {
      return file.location()
          .invalid("has " + own + ", but " + other.file().location() + " has " + others);
    }
  }
}
