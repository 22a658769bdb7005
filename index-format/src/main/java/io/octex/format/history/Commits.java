package io.octex.format.history;

import io.octex.format.IndexException;
import io.octex.format.json.JsonFiles;
import io.octex.format.storage.Storage;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** An index's history. The commit whose name sorts last is the live version. */
public final class Commits {
  private static final String FOLDER = "commits";
  private static final Pattern NAME = Pattern.compile("\\d{10}-[0-9a-f]+\\.json");

  /** What a commit's name says, which is known even if its contents are damaged. */
  public record Name(long sequence, String build) {
    private static Name of(Storage.Entry entry) {
      String[] words = entry.name().split("[-.]", -1);
      return new Name(Long.parseLong(words[0]), words[1]);
    }

    String path() {
      return String.format(Locale.ROOT, "%s/%010d-%s.json", FOLDER, sequence, build);
    }
  }

  private final Storage storage;

  public Commits(Storage storage) {
    this.storage = storage;
  }

  /** The name of the live commit. It costs one listing, so it is cheap to poll. */
  public Optional<Name> head() throws IOException {
    return newestFirst().keySet().stream().findFirst();
  }

  /** The names of all commits, from the live one back. */
  public List<Name> names() throws IOException {
    return List.copyOf(newestFirst().keySet());
  }

  public Optional<Commit> latest() throws IOException {
    Optional<Name> head = head();
    return head.isPresent() ? Optional.of(read(head.get())) : Optional.empty();
  }

  /** The live commit, which must exist. */
  public Commit live() throws IOException {
    return latest().orElseThrow(() -> new IndexException.NoIndex(storage.location()));
  }

  public Commit read(Name name) throws IOException {
    String file = storage.describe(name.path());
    Commit commit = JsonFiles.parse(file, storage.readUnchecked(name.path()), Commit::of);
    if (!name.equals(new Name(commit.sequence(), commit.build()))) {
      throw new IndexException.Corrupt(file, "it was written under another name");
    }
    return commit;
  }

  /**
   * The builds that were rolled back and not promoted since. Each commit repeats the whole list,
   * but for a rollback that landed while it was being written. A damaged commit is skipped, so that
   * a new commit can still be written to repair the index.
   */
  public List<String> rejected() throws IOException {
    Set<String> rejected = new LinkedHashSet<>();
    Set<String> liveSince = new HashSet<>();
    long seen = -1;
    for (Name name : newestFirst().keySet()) {
      if (name.sequence() <= seen) {
        break;
      }
      try {
        Commit commit = read(name);
        commit.rejected().stream()
            .filter(build -> !liveSince.contains(build))
            .forEach(rejected::add);
        liveSince.add(commit.build());
        seen = seen < 0 ? commit.follows() : Math.min(seen, commit.follows());
      } catch (IndexException.Corrupt | IndexException.Missing e) {
        // The one before lacks only the last change.
      }
    }
    return List.copyOf(rejected);
  }

  /** Every commit, with the time that the storage gave it. */
  Map<Name, Instant> newestFirst() throws IOException {
    Map<Name, Instant> times = new TreeMap<>(Comparator.comparing(Name::path).reversed());
    storage.list(FOLDER, NAME).forEach(entry -> times.put(Name.of(entry), entry.modified()));
    return times;
  }

  void write(Commit commit) throws IOException {
    JsonFiles.write(storage, new Name(commit.sequence(), commit.build()).path(), commit.json());
  }
}
