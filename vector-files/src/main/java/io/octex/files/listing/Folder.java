package io.octex.files.listing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.octex.files.io.DataFile;
import io.octex.files.io.Location;
import io.octex.files.io.OpenFile;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.OptionName;
import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.security.AccessControlException;

/**
 * A listed folder. It tells data files from the side files that Spark, Hugging Face and other tools
 * write.
 */
record Folder(Location location, Map<String, FileStatus> entries, Configuration hadoop) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Markers, checksums, unfinished work and notes. A partition's name may begin with _ too. */
  private static final Pattern SIDE_ENTRY =
      Pattern.compile(
          "(?is)\\..*|_[^=]*|.*\\.(crc|md|md5|sha256)|.*_\\$folder\\$|(readme|license)(\\.(txt|rst))?"
              + "|dataset_infos?\\.json|thumbs\\.db|desktop\\.ini");

  private static final Pattern BUILD = Pattern.compile("[0-9a-f]{16}");
  private static final Pattern SHARD = Pattern.compile("shard-\\d{3}");

  static Folder list(Location location, Configuration hadoop) throws IOException {
    Map<String, FileStatus> entries = new TreeMap<>();
    for (FileStatus entry : location.fileSystem(hadoop).listStatus(location.path())) {
      entries.put(entry.getPath().getName(), entry);
    }
    return new Folder(location, entries, hadoop);
  }

  /** The files and folders that hold data and pass the filter. */
  List<FileStatus> data(PathFilter wanted) throws IOException {
    refuseTable();
    if (isIndex()) {
      throw indexInside(location);
    }
    refuseUnreachable(wanted);
    return data().stream().filter(entry -> wanted.accept(entry.getPath())).toList();
  }

  private List<FileStatus> data() throws IOException {
    if (entries.containsKey("dataset_dict.json")) {
      return List.of(onlySplit());
    }
    if (entries.containsKey("state.json") && entries.containsKey("dataset_info.json")) {
      return huggingFaceFiles();
    }
    return entries.values().stream()
        .filter(entry -> !SIDE_ENTRY.matcher(entry.getPath().getName()).matches())
        .toList();
  }

  /** Whether this is the root of an OctEx index with at least the start of a build. */
  boolean isIndex() throws IOException {
    FileStatus builds = entries.get("builds");
    if (builds == null || !builds.isDirectory()) {
      return false;
    }
    for (FileStatus build : list(new Location(builds.getPath()), hadoop).entries().values()) {
      if (build.isDirectory()
          && BUILD.matcher(build.getPath().getName()).matches()
          && list(new Location(build.getPath()), hadoop).entries().keySet().stream()
              .anyMatch(SHARD.asMatchPredicate())) {
        return true;
      }
    }
    return false;
  }

  /** Whether a folder's entry of this name is left out of its data. */
  static boolean isSideEntry(String name) {
    return SIDE_ENTRY.matcher(name).matches();
  }

  /** The refusal of an index that would be read as data. */
  static InvalidInputException indexInside(Location index) {
    return index.invalid(
        "this index lies inside the input, where its files would be read as vectors; keep it in"
            + " another folder");
  }

  /** Refuses a partition or the data folder of a table. Folders in {@code seen} are not listed. */
  void refuseTableAbove(Set<Path> seen) throws IOException {
    Path path = location.path();
    try {
      while (!path.isRoot() && (path.getName().contains("=") || path.getName().equals("data"))) {
        path = path.getParent();
        if (seen.add(path)) {
          list(new Location(path), hadoop).refuseTable();
        }
      }
    } catch (AccessDeniedException | AccessControlException e) {
      // Access is often granted to one folder alone, which does not make it part of a table.
    }
  }

  /** Hadoop's local listing silently leaves out the entries that it cannot look at. */
  private void refuseUnreachable(PathFilter wanted) throws IOException {
    if (location.fileSystem(hadoop) instanceof RawLocalFileSystem local) {
      for (File file : FileUtil.listFiles(local.pathToFile(location.path()))) {
        Location entry = location.child(file.getName());
        if (!file.exists()
            && !SIDE_ENTRY.matcher(file.getName()).matches()
            && wanted.accept(entry.path())) {
          throw entry.invalid(
              "this is a broken link, or its name is not text in this locale (try LC_ALL=C.UTF-8)");
        }
      }
    }
  }

  private void refuseTable() throws IOException {
    if (entries.containsKey("_delta_log")) {
      throw table("a Delta");
    }
    if (entries.containsKey(".hoodie")) {
      throw table("a Hudi");
    }
    FileStatus metadata = entries.get("metadata");
    if (metadata != null
        && metadata.isDirectory()
        && list(new Location(metadata.getPath()), hadoop).entries().keySet().stream()
            .anyMatch(name -> name.contains(".metadata.json"))) {
      throw table("an Iceberg");
    }
  }

  private InvalidInputException table(String kind) {
    return location.invalid(
        "this is "
            + kind
            + " table, whose files also hold deleted and replaced rows; read it with "
            + OptionName.TABLE);
  }

  private FileStatus onlySplit() throws IOException {
    List<String> splits = new ArrayList<>();
    readJson("dataset_dict.json").path("splits").forEach(split -> splits.add(split.asText()));
    if (splits.size() != 1) {
      throw location.invalid(
          "this Hugging Face DatasetDict has the splits "
              + splits
              + "; give the folder of one split");
    }
    return listed(splits.get(0));
  }

  /** The folder may also hold the cache files of later calls to map, which repeat its rows. */
  private List<FileStatus> huggingFaceFiles() throws IOException {
    return readJson("state.json").path("_data_files").findValuesAsText("filename").stream()
        .map(this::listed)
        .toList();
  }

  private FileStatus listed(String name) {
    FileStatus entry = entries.get(name);
    if (entry == null) {
      throw location.invalid("this Hugging Face dataset is cut off: it lacks " + name);
    }
    return entry;
  }

  private JsonNode readJson(String name) throws IOException {
    return OpenFile.read(
        DataFile.of(listed(name)), "JSON", hadoop, file -> JSON.readTree(file.bytes()));
  }
}
