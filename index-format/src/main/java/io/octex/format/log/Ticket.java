package io.octex.format.log;

import io.octex.format.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A writer's right to one sequence, held as an empty file. Each writer creates its file and then
 * looks for another's, so of two that want a sequence at least one gives way. The more writers
 * there are, the wider they spread their choices, so that they seldom meet.
 *
 * @param time when it was taken, by the storage's clock
 * @param unused the lower sequences of which it is certain that no entry can still come
 * @param log as it was once the sequence was safe
 */
public record Ticket(String name, Instant time, Sequences unused, ChangeLog log) {
  private static final String FOLDER = "tickets";

  /** The most sequences that a writer chooses among. Those that it skips are never used. */
  private static final int MAX_SPREAD = 64;

  /** Longer than a merge takes. An older ticket is no sign that its writer still merges. */
  private static final Duration MERGE_TIME = Duration.ofMinutes(1);

  /** Tickets are listed before entries, because a writer drops its ticket after its entry lands. */
  public static Ticket take(ChangeLog known) throws IOException {
    Storage storage = known.files().storage();
    for (int attempt = 1; ; attempt++) {
      List<String> taken = list(storage);
      long landed = EntryFiles.highestOf(known.files().listOnce());
      int spread = Math.min(MAX_SPREAD, 1 + 2 * taken.size() + 8 * (attempt - 1));
      long sequence =
          Math.max(EntryFiles.highestOf(taken), landed)
              + 1
              + ThreadLocalRandom.current().nextInt(spread);
      String name = EntryFiles.newName(sequence);
      Instant time = storage.touch(path(name));
      Sequences others = sequencesOf(list(storage).stream().filter(n -> !n.equals(name)).toList());
      known = known.refresh();
      if (!others.contains(sequence) && known.covered().highest() < sequence) {
        // Whoever takes a ticket below an entry sees that entry, and gives way.
        Sequences unused = Sequences.upTo(landed).minus(known.covered()).minus(others);
        return new Ticket(name, latestMeaningOf(time), unused, known);
      }
      storage.delete(path(name));
    }
  }

  /**
   * Removes the tickets of killed writers. One above all entries stays, so that its sequence is
   * never given out again.
   */
  public static void removeAbandoned(ChangeLog log, Instant now) throws IOException {
    Storage storage = log.files().storage();
    for (Storage.Entry ticket : storage.list(FOLDER, EntryFiles.NAME)) {
      if (EntryFiles.sequenceOf(ticket.name()) <= log.covered().highest()
          && ticket.modified().plus(EntryFiles.WRITER_LIFETIME).isBefore(now)) {
        storage.delete(path(ticket.name()));
      }
    }
  }

  /** The sequences whose entries may still land. */
  public static Sequences open(Storage storage) throws IOException {
    return sequencesOf(list(storage));
  }

  public long sequence() {
    return EntryFiles.sequenceOf(name);
  }

  /**
   * Fails if a prune has removed the ticket, after which a build may pass over its entry. Returns
   * the lower sequences whose writers are still at work.
   */
  public Sequences checkHeld() throws IOException {
    List<Storage.Entry> tickets = log.files().storage().list(FOLDER, EntryFiles.NAME);
    if (tickets.stream().noneMatch(ticket -> ticket.name().equals(name))) {
      throw new IOException("the upsert took more than a day, and may not count; repeat it");
    }
    return sequencesOf(
        tickets.stream()
            .filter(ticket -> ticket.modified().plus(MERGE_TIME).isAfter(time))
            .map(Storage.Entry::name)
            .filter(other -> other.compareTo(name) < 0)
            .toList());
  }

  /** Call it only when the entry has landed, or cannot. */
  public void drop() {
    try {
      log.files().storage().delete(path(name));
    } catch (IOException e) {
      // A prune removes it later, and failing here would hide the outcome of the upsert.
    }
  }

  /** S3 gives whole seconds, and an upsert that is taken for older than it is could be lost. */
  private static Instant latestMeaningOf(Instant time) {
    return time.toEpochMilli() % 1000 == 0 ? time.plusMillis(999) : time;
  }

  private static Sequences sequencesOf(List<String> names) {
    return names.stream()
        .map(name -> Sequences.of(EntryFiles.sequenceOf(name)))
        .reduce(Sequences.NONE, Sequences::union);
  }

  private static List<String> list(Storage storage) throws IOException {
    return storage.list(FOLDER, EntryFiles.NAME).stream().map(Storage.Entry::name).toList();
  }

  private static String path(String name) {
    return FOLDER + "/" + name;
  }
}
