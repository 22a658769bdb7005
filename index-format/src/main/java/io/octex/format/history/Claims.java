package io.octex.format.history;

import io.octex.format.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/**
 * A snapshot of {@code claims/}. Each writer leaves an empty {@code SEQUENCE-BUILD} file there,
 * which orders its build among the commits even if the build is never committed. Modification times
 * cannot do that, since copying an index resets them.
 */
record Claims(List<Claim> all) {
  private static final String FOLDER = "claims";
  private static final Pattern NAME = Pattern.compile("\\d{10}-[0-9a-f]+\\.claim");

  /** The build is newer than every commit below the sequence. */
  record Claim(long sequence, String build) {
    String path() {
      return String.format(Locale.ROOT, "%s/%010d-%s.claim", FOLDER, sequence, build);
    }
  }

  static Claims list(Storage storage) throws IOException {
    return new Claims(
        storage.list(FOLDER, NAME).stream()
            .map(entry -> entry.name().split("[-.]", -1))
            .map(words -> new Claim(Long.parseLong(words[0]), words[1]))
            .toList());
  }

  /**
   * The highest sequence claimed for a build; empty if release 0.1, which left no claims, wrote it.
   */
  OptionalLong latest(String build) {
    return all.stream().filter(each -> each.build().equals(build)).mapToLong(Claim::sequence).max();
  }
}
