package io.octex.format.history;

import io.octex.format.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/**
 * The files in {@code claims/}, as one listing saw them. An empty {@code SEQUENCE-BUILD} stays
 * behind each writer, and places its build among the commits even if it never gets one.
 * Modification times cannot do that, since a copy of the index resets them.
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

  /** Nothing for a build that release 0.1 wrote. */
  OptionalLong latest(String build) {
    return all.stream().filter(each -> each.build().equals(build)).mapToLong(Claim::sequence).max();
  }
}
