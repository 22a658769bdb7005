package io.octex.format.changes;

import io.octex.format.storage.Storage;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A writer's right to one sequence, held as an empty file. Each writer creates its file and then
 * looks for another's, so of two that want a sequence at least one gives way.
 *
 * @param time when it was taken, by the storage's clock
 * @param unused the lower sequences of which it is certain that no entry can still come
 * @param log as it was once the sequence was safe
 */
record Ticket(String name, Instant time, Sequences unused, ChangeLog log) {
  private static final String FOLDER = "tickets";
  private static final int MAX_PAUSE_MILLIS = 200;

  /** Tickets are listed before entries, because a writer drops its ticket after its entry lands. */
  static Ticket take(ChangeLog known) throws IOException {
    Storage storage = known.files().storage();
    for (int attempt = 1; ; attempt++) {
      long taken = EntryFiles.highestOf(list(storage));
      long landed = EntryFiles.highestOf(known.files().listOnce());
      long sequence = 1 + Math.max(taken, landed);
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
      pause(attempt);
    }
  }

  /**
   * Removes the tickets of killed writers. One above all entries stays, so that its sequence is
   * never given out again.
   */
  static void removeAbandoned(ChangeLog log, Instant now) throws IOException {
    Storage storage = log.files().storage();
    for (Storage.Entry ticket : storage.list(FOLDER, EntryFiles.NAME)) {
      if (EntryFiles.sequenceOf(ticket.name()) <= log.covered().highest()
          && ticket.modified().plus(EntryFiles.WRITER_LIFETIME).isBefore(now)) {
        storage.delete(path(ticket.name()));
      }
    }
  }

  /** The sequences whose entries may still land. */
  static Sequences open(Storage storage) throws IOException {
    return sequencesOf(list(storage));
  }

  long sequence() {
    return EntryFiles.sequenceOf(name);
  }

  /** Fails if a prune has removed the ticket, after which a build may pass over its entry. */
  void checkHeld() throws IOException {
    if (!list(log.files().storage()).contains(name)) {
      throw new IOException("the upsert took more than a day, and may not count; repeat it");
    }
  }

  /** Call it only when the entry has landed, or cannot. */
  void drop() {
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

  /** A random pause keeps two writers that have both given way from meeting again. */
  private static void pause(int attempt) throws InterruptedIOException {
    try {
      Thread.sleep(ThreadLocalRandom.current().nextInt(Math.min(MAX_PAUSE_MILLIS, 10 * attempt)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the upsert was interrupted");
    }
  }
}
