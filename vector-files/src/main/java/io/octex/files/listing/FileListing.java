package io.octex.files.listing;

import io.octex.files.io.DataFile;
import io.octex.files.io.Location;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.IoFunction;
import io.octex.lattice.data.Parallel;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.GlobExpander;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;

/**
 * Finds the files that a file name, a folder or a glob stands for.
 *
 * <p>A name that exists means itself, even if it looks like a pattern. Hadoop's own {@code
 * globStatus} cannot do that, and fails in any folder where some name holds a colon.
 */
public final class FileListing {
  private static final Pattern TOKEN = Pattern.compile("([0-9]+)|[^0-9]");

  private static final PathFilter ANY = path -> true;
  private static final Pattern FIXED_NAME = Pattern.compile("[^*?\\[{\\\\]+");

  private final Location location;
  private final Configuration hadoop;
  private final List<FileStatus> matches = new ArrayList<>();
  private final Set<Path> checkedParents = ConcurrentHashMap.newKeySet();
  private final Map<String, DataFile> found = new TreeMap<>(FileListing::compareNaturally);

  private FileListing(Location location, Configuration hadoop) {
    this.location = location;
    this.hadoop = hadoop;
  }

  /** At least one file, in natural name order. */
  public static List<DataFile> list(Location location, Configuration hadoop) throws IOException {
    FileListing listing = new FileListing(location, hadoop);
    Optional<FileStatus> status = location.status(hadoop);
    if (status.isEmpty()) {
      listing.matchGlob();
    } else if (status.get().isDirectory() || location.isPlainFile(status.get(), hadoop)) {
      listing.matches.add(status.get());
    } else {
      throw location.invalid("this is a pipe or a device; save its contents to a file first");
    }
    listing.addTrees();
    if (listing.found.isEmpty()) {
      throw location.invalid(
          status.isPresent() ? "the folder holds no data files" : "no such file or folder");
    }
    return List.copyOf(listing.found.values());
  }

  /** Refuses an index that a listing of the input would reach, whether or not it exists yet. */
  public static void refuseIndexInside(Location input, Location index) {
    for (Path folder = index.path(); folder != null; folder = folder.getParent()) {
      if (folder.equals(input.path())) {
        throw Folder.indexInside(index);
      }
      if (Folder.isSideEntry(folder.getName())) {
        return;
      }
    }
  }

  /** Goes down from the matches a level at a time, listing each level's folders together. */
  private void addTrees() throws IOException {
    IoFunction<FileStatus, List<FileStatus>> children = folder -> checked(folder).data(ANY);
    for (List<FileStatus> level = matches; !level.isEmpty(); ) {
      List<FileStatus> folders = new ArrayList<>();
      for (FileStatus status : level) {
        if (status.isDirectory()) {
          folders.add(status);
        } else {
          found.put(status.getPath().toString(), DataFile.of(status));
        }
      }
      level = Parallel.map(folders, children).stream().flatMap(List::stream).toList();
      children = folder -> Folder.list(new Location(folder.getPath()), hadoop).data(ANY);
    }
  }

  private void matchGlob() throws IOException {
    for (String pattern : alternatives()) {
      List<String> names = List.of(pattern.substring(1).split(Path.SEPARATOR, -1));
      // Users often have access to one prefix only, so the listing starts at the deepest folder
      // without a wildcard.
      Location prefix = new Location(new Path(location.path(), Path.SEPARATOR));
      int fixed = 0;
      while (fixed < names.size() && FIXED_NAME.matcher(names.get(fixed)).matches()) {
        prefix = prefix.child(names.get(fixed++));
      }
      Optional<FileStatus> start = prefix.status(hadoop);
      if (start.isPresent()) {
        addMatches(start.get(), names.subList(fixed, names.size()));
      }
    }
  }

  /** Expands the braces that span folders, after which each name can be matched by itself. */
  private List<String> alternatives() {
    try {
      return GlobExpander.expand(location.path().toUri().getPath());
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  private GlobFilter filter(String name) {
    try {
      return new GlobFilter(name);
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  /** Hadoop reports a malformed pattern as an I/O failure. */
  private InvalidInputException malformed(IOException cause) {
    return location.invalid("no such file or folder, and not a valid glob", cause);
  }

  private void addMatches(FileStatus parent, List<String> names) throws IOException {
    if (names.isEmpty()) {
      matches.add(parent);
    } else if (parent.isDirectory() && names.get(0).equals("**")) {
      // Hadoop's glob takes ** for a single level, and would silently miss the files at other
      // depths.
      Folder folder = checked(parent);
      if (folder.isIndex()) {
        return;
      }
      addMatches(parent, names.subList(1, names.size()));
      for (FileStatus child : folder.data(ANY)) {
        addMatches(child, names);
      }
    } else if (parent.isDirectory()) {
      for (FileStatus child : matchingChildren(parent, names.get(0))) {
        addMatches(child, names.subList(1, names.size()));
      }
    }
  }

  private List<FileStatus> matchingChildren(FileStatus folder, String name) throws IOException {
    Optional<FileStatus> exact = new Location(folder.getPath()).child(name).status(hadoop);
    if (exact.isPresent()) {
      return List.of(exact.get());
    }
    // A wildcard matches nothing inside an OctEx index, whose files are not input.
    Folder listed = checked(folder);
    return listed.isIndex() ? List.of() : listed.data(filter(name));
  }

  /**
   * Lists a folder that the user named, and refuses it if it is part of a Delta, Hudi or Iceberg
   * table.
   */
  private Folder checked(FileStatus status) throws IOException {
    Folder folder = Folder.list(new Location(status.getPath()), hadoop);
    folder.refuseTableAbove(checkedParents);
    return folder;
  }

  /** Only equal names compare as equal: leading zeros break ties. */
  private static int compareNaturally(String left, String right) {
    Matcher leftToken = TOKEN.matcher(left);
    Matcher rightToken = TOKEN.matcher(right);
    while (true) {
      boolean moreLeft = leftToken.find();
      boolean moreRight = rightToken.find();
      if (!moreLeft || !moreRight) {
        return moreLeft == moreRight ? left.compareTo(right) : Boolean.compare(moreLeft, moreRight);
      }
      int order =
          leftToken.group(1) != null && rightToken.group(1) != null
              ? new BigInteger(leftToken.group()).compareTo(new BigInteger(rightToken.group()))
              : leftToken.group().compareTo(rightToken.group());
      if (order != 0) {
        return order;
      }
    }
  }
}
