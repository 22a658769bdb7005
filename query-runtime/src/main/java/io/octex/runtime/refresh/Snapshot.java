package io.octex.runtime.refresh;

import io.octex.format.Manifest;
import io.octex.format.history.Version;
import io.octex.format.view.Changes;
import io.octex.format.view.Delta;
import io.octex.format.view.Pending;
import io.octex.format.view.Place;
import io.octex.runtime.audit.Audits;
import io.octex.runtime.audit.Corpus;
import io.octex.runtime.segment.Segments;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A build's rows after some upserts and deletes, with its calibration: all that one search sees.
 *
 * @param state a name that all snapshots of this index, build and place have, in any process
 * @param place which upserts and deletes it has
 * @param published when its commit was written; null for a pinned build
 * @param manifest with the calibration that is in use
 * @param audits those of the build, which outlast the snapshot
 */
public record Snapshot(
    String location,
    String state,
    Segments rows,
    Changes changes,
    Place place,
    Pending pending,
    @Nullable Instant published,
    Manifest manifest,
    Audits audits) {

  /** A build as it was stored, before any upsert or delete. */
  static Snapshot of(Version stored, Segments rows, @Nullable Instant published, Audits audits)
      throws IOException {
    String location = stored.files().storage().location();
    return new Snapshot(
        location,
        "",
        rows,
        Changes.none(stored),
        Place.START,
        Pending.NONE,
        published,
        stored.calibrated(),
        audits);
  }

  /** If the result has other segments, the caller owns both. */
  Snapshot withChanges(Changes next) throws IOException {
    return after(next, next.since(changes));
  }

  Snapshot after(Changes next, Delta delta) throws IOException {
    String identity = String.join("\n", location, manifest.build(), delta.place().toString());
    String name = UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8)).toString();
    Segments now = rows.after(delta);
    Pending all = delta.pending().withUnsearchable(now.unsearchableIds());
    return new Snapshot(location, name, now, next, delta.place(), all, published, manifest, audits);
  }

  /**
   * Hides more rows in a state that a router holds. It keeps its name and place, so that the router
   * can go on using it.
   */
  Snapshot narrowedTo(Changes fewer) throws IOException {
    Segments left = rows.after(fewer.since(changes));
    return new Snapshot(location, state, left, fewer, place, pending, published, manifest, audits);
  }

  /** Shares the segments, so a new calibration or a return to this build costs no load. */
  Snapshot with(@Nullable Instant time, Manifest calibrated) {
    return new Snapshot(location, state, rows, changes, place, pending, time, calibrated, audits);
  }

  public Corpus corpus() {
    return new Corpus(rows, manifest.calibration());
  }
}
