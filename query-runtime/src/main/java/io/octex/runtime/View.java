package io.octex.runtime;

import io.octex.format.Deletes;
import io.octex.format.Manifest;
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
  private final Map<Deletes.Delete, Ids> deletes;
  private final Mask undeleted;
  private final Map<Filter, Mask> masks = Collections.synchronizedMap(new WeakHashMap<>());

  View(
      LoadedIndex index,
      @Nullable Instant published,
      Efforts efforts,
      Map<Deletes.Delete, Ids> deletes) {
    this.index = index;
    this.published = published;
    this.efforts = efforts;
    this.deletes = deletes;
    undeleted = prepare(Filter.NONE);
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

  Map<Deletes.Delete, Ids> deletes() {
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
      mask = prepare(filter);
      masks.put(filter, mask);
    }
    return mask;
  }

  private Mask prepare(Filter filter) {
    return filter.prepare(index, List.copyOf(deletes.values()));
  }
}
