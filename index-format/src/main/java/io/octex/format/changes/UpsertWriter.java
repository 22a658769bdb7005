package io.octex.format.changes;

import io.octex.format.IndexException;
import io.octex.format.Manifest;
import io.octex.format.deletes.Deletes;
import io.octex.format.deletes.KnownDeletes;
import io.octex.format.history.Commit;
import io.octex.format.history.Commits;
import io.octex.format.history.Settlements;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.model.VectorFormat;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Adds upserts to an index's log. It reads none of the built rows and takes no lease, so it
 * disturbs no build. It keeps what it has read of the log and the deletes, so use one for many
 * upserts. Safe for many threads, and beside writers in other processes.
 */
public final class UpsertWriter {
  /** What became of an upsert. Users see it as {@code UpsertReport}, which explains each field. */
  public record Result(
      int rows,
      int deletes,
      boolean repeated,
      @Nullable Instant time,
      long pending,
      int limit,
      @Nullable String mergeFailure) {}

  /** What the live commit asks of an upsert. */
  private record Live(
      Commit commit, Manifest manifest, VectorFormat format, Settlement settlement) {}

  private final Storage storage;
  private ChangeLog log;
  private KnownDeletes deletes = KnownDeletes.NONE;
  private @Nullable Live live;

  public UpsertWriter(Storage storage) {
    this.storage = storage;
    log = ChangeLog.unread(storage);
  }

  /** The live version, if it takes upserts of this model. */
  public synchronized Manifest target(String label) throws IOException {
    Manifest manifest = refreshLive().manifest();
    UpsertChecks.checkIndex(manifest, label);
    return manifest;
  }

  /** After an {@link IOException} the upsert may be stored or not, and may still land. */
  public synchronized Result write(UpsertRequest upsert) throws IOException {
    Live current = refreshLive();
    ColumnBlock columns = UpsertChecks.check(upsert, current.manifest(), current.format());
    List<String> ids = upsert.ids();
    log = log.refresh();
    Set<String> pending =
        Standing.of(log, current.settlement(), Target.of(current.manifest())).inForce().keySet();
    int limit = Pending.limit(current.manifest().dimension());
    if (isRepeat(upsert) || ids.isEmpty()) {
      return new Result(0, 0, !ids.isEmpty(), null, pending.size(), limit, null);
    }
    long added = ids.stream().filter(id -> !pending.contains(id)).count();
    InvalidInputException.check(
        added == 0 || pending.size() + added <= limit,
        String.format(
            Locale.ROOT,
            "%,d changes are pending, and %,d more would pass the limit of %,d; build the index to"
                + " settle them",
            pending.size(),
            added,
            limit));
    Ticket ticket = Ticket.take(log);
    log = ticket.log();
    if (isRepeat(upsert)) {
      ticket.drop();
      return new Result(0, 0, true, null, pending.size() + added, limit, null);
    }
    // A failed write may still land, so it keeps its ticket.
    draft(upsert, ids, ticket, current.manifest())
        .write(storage, log.covered(), upsert.rows().vectors(), columns);
    ticket.checkHeld();
    ticket.drop();
    return new Result(
        upsert.rows().size(),
        upsert.deleted().size(),
        false,
        ticket.time(),
        pending.size() + added,
        limit,
        merge());
  }

  private boolean isRepeat(UpsertRequest upsert) {
    UpsertRequest.Batch batch = upsert.batch();
    Entry.LastBatch last = batch == null ? null : log.lastBatchOf(batch.writer()).orElse(null);
    if (batch == null || last == null) {
      return false;
    }
    InvalidInputException.check(
        batch.number() != last.number() || last.ids().equals(upsert.digestOfIds()),
        "batch "
            + batch.number()
            + " of writer '"
            + batch.writer()
            + "' is stored already, with other ids; send all of a batch in one call, or give each"
            + " call a writer's name of its own");
    return batch.number() <= last.number();
  }

  private Draft draft(UpsertRequest upsert, List<String> ids, Ticket ticket, Manifest build)
      throws IOException {
    int rows = upsert.rows().size();
    Map<String, List<String>> overrides = deletesHolding(ids.subList(0, rows));
    Draft draft = new Draft(Shape.of(build), build.idType());
    for (int i = 0; i < ids.size(); i++) {
      String id = ids.get(i);
      draft.add(
          id, ticket.sequence(), ticket.time(), overrides.getOrDefault(id, List.of()), i < rows);
    }
    draft.cover(ticket.unused().union(Sequences.of(ticket.sequence())));
    UpsertRequest.Batch batch = upsert.batch();
    if (batch != null) {
      draft.noteBatch(batch.writer(), new Entry.LastBatch(batch.number(), upsert.digestOfIds()));
    }
    return draft;
  }

  /**
   * The deletes are read once the sequence is taken. Otherwise this upsert could miss a delete that
   * one with a lower sequence has overridden, and hide the id again.
   */
  private Map<String, List<String>> deletesHolding(List<String> ids) throws IOException {
    deletes = deletes.refresh(new Deletes(storage)).requireAllRead();
    return deletes.holding(new HashSet<>(ids));
  }

  private @Nullable String merge() {
    try {
      if (log.entries().size() >= Merger.MAX_SMALL_ENTRIES) {
        log = log.refresh();
        Merger.mergeSmallEntries(log);
      }
      return null;
    } catch (IndexException.Missing e) {
      return null; // Another writer has merged the same entries.
    } catch (IOException e) {
      return e.getMessage();
    }
  }

  private Live refreshLive() throws IOException {
    Commit commit = new Commits(storage).live();
    if (live == null || !live.commit().equals(commit)) {
      Version version = Version.of(storage, commit);
      live =
          new Live(
              commit,
              version.manifest(),
              version.files().readModel(version.manifest()).format(),
              Settlement.read(new Settlements(version.files()), commit.settlement()));
    }
    return live;
  }
}
