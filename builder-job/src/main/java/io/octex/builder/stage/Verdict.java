package io.octex.builder.stage;

import java.util.List;

/**
 * Whether a finished build went live.
 *
 * @param reasons why it is not live, or would not be; one line each
 * @param settled whether the upserts that it settles are settled now
 */
public record Verdict(Kind kind, List<String> reasons, boolean settled) {
  /** That of a build that writes no commit. */
  Verdict(Kind kind, List<String> reasons) {
    this(kind, reasons, false);
  }

  /** Users see these as {@code BuildReport.Outcome}, which has the same names and explains each. */
  public enum Kind {
    PUBLISHED,
    UNCHANGED,
    REJECTED,
    STORED,
    HELD,
    SUPERSEDED
  }
}
