package io.octex.builder.plan;

import io.octex.builder.input.Input;
import io.octex.runtime.EngineChoice;
import org.jspecify.annotations.Nullable;

/**
 * A build's checked options, with every default filled in.
 *
 * @param queries what to calibrate with; null for the input's own rows
 * @param publish whether the build may go live
 */
public record BuildRequest(
    Sizing sizing,
    EngineChoice engine,
    double targetRecall,
    @Nullable Input queries,
    String label,
    boolean publish) {
  public static final double DEFAULT_TARGET_RECALL = 0.99;
}
