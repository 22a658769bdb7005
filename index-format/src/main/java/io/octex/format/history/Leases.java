package io.octex.format.history;

import io.octex.format.storage.Storage;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A snapshot of {@code leases/}. A writer has {@code SEQUENCE-TOKEN} from its start, and {@code
 * SEQUENCE-TOKEN-BUILD} once it knows its build. A writer that found nothing to publish leaves
 * {@code SEQUENCE-TOKEN-settled} behind.
 */
record Leases(List<Storage.Entry> entries) {
  static final String FOLDER = "leases";
  static final String CONFIRMED = "-settled";
  private static final Pattern NAME =
      Pattern.compile("\\d{10}-[0-9a-f]{32}(-[0-9a-f]+|" + CONFIRMED + ")?");

  static Leases list(Storage storage) throws IOException {
    return new Leases(storage.list(FOLDER, NAME));
  }

  static String name(long sequence) {
    return String.format(Locale.ROOT, "%010d-%s", sequence, Heartbeat.token());
  }

  long highest() {
    return entries.stream().mapToLong(Leases::sequence).max().orElse(0);
  }

  /** Whether another writer than the one called {@code name} has the sequence too. */
  boolean contested(long sequence, String name) {
    return entries.stream().anyMatch(e -> sequence(e) == sequence && !e.name().startsWith(name));
  }

  boolean claimed(String build, Instant now) {
    return running(now).anyMatch(entry -> entry.name().endsWith("-" + build));
  }

  boolean runningBelow(long sequence, Instant now) {
    return running(now).anyMatch(entry -> sequence(entry) < sequence);
  }

  boolean confirmedAbove(long sequence) {
    return entries.stream().anyMatch(entry -> confirmed(entry) && sequence(entry) > sequence);
  }

  /**
   * The files that can be removed: expired leases, and confirmations with no earlier writer still
   * running.
   */
  List<Storage.Entry> removable(Instant now) {
    return entries.stream()
        .filter(Storage.Entry::isEmptyFile)
        .filter(e -> confirmed(e) ? !runningBelow(sequence(e), now) : !Heartbeat.alive(e, now))
        .toList();
  }

  private Stream<Storage.Entry> running(Instant now) {
    return entries.stream().filter(entry -> !confirmed(entry) && Heartbeat.alive(entry, now));
  }

  private static boolean confirmed(Storage.Entry entry) {
    return entry.name().endsWith(CONFIRMED);
  }

  private static long sequence(Storage.Entry entry) {
    return Long.parseLong(entry.name().substring(0, entry.name().indexOf('-')));
  }
}
