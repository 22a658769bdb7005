package io.octex.runtime;

import io.octex.format.Manifest;
import io.octex.format.deletes.KnownDeletes;
import io.octex.lattice.data.Ids;
import io.octex.runtime.internal.Found;
import io.octex.runtime.internal.Goal;
import io.octex.runtime.internal.LoadedIndex;
import io.octex.runtime.internal.Mask;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A loaded version less its deleted ids, with its calibration: all that one search sees. Safe for
 * many threads.
 */
final class View {
  /**
   * How hard searches work.
   *
   * @param name of the calibration that replaced the build's own, if one did
   * @param manifest with that calibration
   */
  record Efforts(Optional<String> name, Manifest manifest, Audits audits) {}

  private final LoadedIndex index;
  private final @Nullable Instant published;
  private final Efforts efforts;
  private final KnownDeletes deletes;
  private final Mask undeleted;
  private final Map<Filter, Mask> masks;

  private View(
      LoadedIndex index,
      @Nullable Instant published,
      Efforts efforts,
      KnownDeletes deletes,
      Mask undeleted,
      Map<Filter, Mask> masks) {
    this.index = index;
    this.published = published;
    this.efforts = efforts;
    this.deletes = deletes;
    this.undeleted = undeleted;
    this.masks = masks;
  }

  static View of(
      LoadedIndex index, @Nullable Instant published, Efforts efforts, KnownDeletes deletes) {
    Mask undeleted =
        new Mask(index.ids(), null, deletes.idsSince(KnownDeletes.NONE, index.manifest()));
    return new View(index, published, efforts, deletes, undeleted, noMasks());
  }

  /** Looks up only the ids of the new deletes, unless one was undone. */
  View withDeletes(KnownDeletes next) {
    if (!next.includes(deletes)) {
      return of(index, published, efforts, next);
    }
    List<Ids> added = next.idsSince(deletes, index.manifest());
    return added.isEmpty()
        ? new View(index, published, efforts, next, undeleted, masks)
        : new View(index, published, efforts, next, undeleted.narrow(null, added), noMasks());
  }

  View withEfforts(Efforts next) {
    return new View(index, published, next, deletes, undeleted, masks);
  }

  LoadedIndex index() {
    return index;
  }

  @Nullable Instant published() {
    return published;
  }

  Efforts efforts() {
    return efforts;
  }

  KnownDeletes deletes() {
    return deletes;
  }

  long hiddenIds() {
    return undeleted.excluded();
  }

  Answer search(float[][] queries, SearchOptions options) {
    Found found = efforts.audits().search(queries, goal(options));
    return new Answer(index.manifest(), options.k(), index.shardNumbers(), found);
  }

  Audit audit(float[][] queries, SearchOptions options) {
    return efforts.audits().audit(queries, goal(options));
  }

  int auditSample() {
    return efforts.audits().auditSample(undeleted, efforts.manifest().calibration());
  }

  private Goal goal(SearchOptions options) {
    Manifest manifest = efforts.manifest();
    if (options.label() != null && !options.label().equals(manifest.label())) {
      throw new LabelMismatchException(options.label(), manifest.label());
    }
    double recall = Objects.requireNonNullElse(options.recall(), manifest.targetRecall());
    return new Goal(options.k(), recall, maskFor(options.filter()), manifest.calibration(), 0);
  }

  /** Prepares outside the lock, so that one large filter does not hold up other searches. */
  private Mask maskFor(Filter filter) {
    Mask mask = filter.equals(Filter.NONE) ? undeleted : masks.get(filter);
    if (mask == null) {
      mask = filter.narrow(undeleted, index.manifest().idType());
      masks.put(filter, mask);
    }
    return mask;
  }

  private static Map<Filter, Mask> noMasks() {
    return Collections.synchronizedMap(new WeakHashMap<>());
  }
}
