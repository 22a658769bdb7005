package io.octex.builder.join;

import io.octex.runtime.EngineChoice;
import io.octex.runtime.SearchOptions;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A join's checked options.
 *
 * @param recall null for the build's target
 * @param label the label that the live version must have; null for any
 * @param tasks null for one for each engine
 * @param shardGroups null for as few as fit
 */
public record JoinRequest(
    int k,
    @Nullable Double recall,
    @Nullable String label,
    EngineChoice engine,
    @Nullable Integer tasks,
    @Nullable Integer shardGroups,
    boolean audit)
    implements Serializable {
  public SearchOptions search() {
    SearchOptions search =
        recall == null ? SearchOptions.k(k) : SearchOptions.k(k).withRecall(recall);
    return label == null ? search : search.withLabel(label);
  }
}
