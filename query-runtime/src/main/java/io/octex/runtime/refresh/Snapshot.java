package io.octex.runtime.refresh;

import io.octex.format.Manifest;
import io.octex.format.changes.Pending;
import io.octex.format.changes.Place;
import io.octex.runtime.audit.Audits;
import io.octex.runtime.audit.Corpus;
import io.octex.runtime.segment.LoadedVersion;
import io.octex.runtime.segment.VisibleRows;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A loaded version with its upserts, less its deleted ids, and with its calibration: all that one
 * search sees. Safe for many threads.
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

  private final VisibleRows rows;
  private final KnownChanges changes;
  private final @Nullable Instant published;
  private final Efforts efforts;
  private final String location;
  private final Place place;
  private final String state;

  Snapshot(
      String location,
      VisibleRows rows,
      KnownChanges changes,
      @Nullable Instant published,
      Efforts efforts) {
    this(location, rows, changes, published, efforts, changes.inForce().place());
  }

  private Snapshot(
      String location,
      VisibleRows rows,
      KnownChanges changes,
      @Nullable Instant published,
      Efforts efforts,
      Place place) {
    this.place = place;
    this.rows = rows;
    this.changes = changes;
    this.published = published;
    this.efforts = efforts;
    this.location = location;
    String identity = String.join("\n", location, manifest().build(), place.toString());
    state = UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8)).toString();
  }

  /**
   * New upserted rows give the result another version, which shares the built shards. The caller
   * then owns both.
   */
  Snapshot withChanges(KnownChanges next) throws IOException {
    return new Snapshot(location, rows.with(next.inForce()), next, published, efforts);
  }

  /**
   * Hides more rows in a state that a router holds. It keeps its name and place, so that the router
   * can go on using it.
   */
  Snapshot narrowedTo(KnownChanges fewer) throws IOException {
    return new Snapshot(location, rows.with(fewer.inForce()), fewer, published, efforts, place);
  }

  /** Shares the loaded version, so a new calibration costs no load. */
  Snapshot withEfforts(Efforts next) {
    return new Snapshot(location, rows, changes, published, next);
  }

  Snapshot publishedAt(Instant time) {
    return new Snapshot(location, rows, changes, time, efforts);
  }

  /** A name that all snapshots of this index, build and place have, in any process. */
  public String state() {
    return state;
  }

  public LoadedVersion version() {
    return rows.version();
  }

  /** When its commit was written; null for a pinned build. */
  public @Nullable Instant published() {
    return published;
  }

  Efforts efforts() {
    return efforts;
  }

  KnownChanges changes() {
    return changes;
  }

  /** Which upserts and deletes it has. */
  public Place place() {
    return place;
  }

  public Pending pending() {
    return changes.inForce().pending();
  }

  /** How many ids of the built shards are deleted or replaced. */
  public long hiddenIds() {
    return rows.hiddenBuiltIds();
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
