package io.octex.lattice.calibrate;

import io.octex.lattice.engine.Effort;
import io.octex.lattice.model.Model;
import io.octex.lattice.model.Settings;

/**
 * About the bytes that one query reads from a shard. Efforts are chosen by these, never by time.
 */
public record Costs(Settings settings, int vectorBytes) {
  /** A scan spends at least the time of so many bytes on a row, however short its vector. */
  private static final int LEAST_ROW_BYTES = 64;

  public static Costs of(Model model) {
    return new Costs(model.settings(), model.format().vectorBytes());
  }

  public double exact(long rows) {
    return (double) rows * Math.max(LEAST_ROW_BYTES, vectorBytes);
  }

  /** The most that an effort can cost among so many rows. */
  public double most(Effort effort, long rows) {
    return effort.exact() ? exact(rows) : walk(effort, effort.pool(), effort.rerank());
  }

  /** A walk that expands and reranks so many rows. */
  public double walk(Effort effort, double expansions, double reranked) {
    double offered = settings.copies() * effort.read() + expansions * settings.rowLength();
    int scoredBytes = effort.fullVectors() ? vectorBytes : settings.sketchBytes();
    // About half of the rows offered were seen before.
    return offered * (Integer.BYTES + scoredBytes / 2.0) + reranked * vectorBytes;
  }
}
