package io.octex.runtime.placement;

import java.util.concurrent.atomic.LongAdder;

/**
 * Counts the users' searches of one open index, across its versions. Audits are left out.
 *
 * @param scanned the queries that were compared with every row that passes their filter
 */
public record SearchCounters(LongAdder batches, LongAdder queries, LongAdder scanned) {
  public SearchCounters() {
    this(new LongAdder(), new LongAdder(), new LongAdder());
  }
}
