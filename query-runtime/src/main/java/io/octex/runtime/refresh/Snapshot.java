package io.octex.runtime.refresh;

import io.octex.format.Manifest;
import io.octex.format.changes.Changes;
import io.octex.format.changes.Delta;
import io.octex.format.changes.Pending;
import io.octex.format.changes.Place;
import io.octex.runtime.audit.Audits;
import io.octex.runtime.audit.Corpus;
import io.octex.runtime.segment.Segments;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A build's rows after some upserts and deletes, with its calibration: all that one search sees.
 * Safe for many threads.
 */
public final class Snapshot {
  /**
   * How hard searches work.
   *
   * @param name of the calibration that replaced the build's own, if one did
   * @param manifest with that calibration
   * @param audits those of the build, which outlast the snapshot
   */
  record Efforts(Optional<String> name, Manifest manifest, Audits audits) {}

  private final String location;
  private final Segments rows;
  private final Changes changes;
  private final Place place;
  private final Pending pending;
  private final @Nullable Instant published;
  private final Efforts efforts;
  private final String state;

  Snapshot(
      String location,
      Segments rows,
      Changes changes,
      Place place,
      Pending pending,
      @Nullable Instant published,
      Efforts efforts) {
    this.location = location;
    this.rows = rows;
    this.changes = changes;
    this.place = place;
    this.pending = pending;
    this.published = published;
    this.efforts = efforts;
    String identity = String.join("\n", location, manifest().build(), place.toString());
    state = UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8)).toString();
  }

  /** If the result has other segments, the caller owns both. */
  Snapshot withChanges(Changes next) throws IOException {
    return after(next, next.since(changes));
  }

  Snapshot after(Changes next, Delta delta) throws IOException {
    return new Snapshot(
        location, rows.after(delta), next, delta.place(), delta.pending(), published, efforts);
  }

  /**
   * Hides more rows in a state that a router holds. It keeps its name and place, so that the router
   * can go on using it.
   */
  Snapshot narrowedTo(Changes fewer) throws IOException {
    return new Snapshot(
        location, rows.after(fewer.since(changes)), fewer, place, pending, published, efforts);
  }

  /** Shares the segments, so a new calibration costs no load. */
  Snapshot withEfforts(Efforts next) {
    return new Snapshot(location, rows, changes, place, pending, published, next);
  }

  Snapshot publishedAt(Instant time) {
    return new Snapshot(location, rows, changes, place, pending, time, efforts);
  }

  /** A name that all snapshots of this index, build and place have, in any process. */
  public String state() {
    return state;
  }

  public Segments rows() {
    return rows;
  }

  /** When its commit was written; null for a pinned build. */
  public @Nullable Instant published() {
    return published;
  }

  Efforts efforts() {
    return efforts;
  }

  Changes changes() {
    return changes;
  }

  /** Which upserts and deletes it has. */
  public Place place() {
    return place;
  }

  public Pending pending() {
    return pending.withUnsearchable(rows.unsearchableIds());
  }

  /** The version's manifest, with the calibration that is in use. */
  public Manifest manifest() {
    return efforts.manifest();
  }

  public Audits audits() {
    return efforts.audits();
  }

  public Corpus corpus() {
    return new Corpus(rows, manifest().calibration());
  }
}
