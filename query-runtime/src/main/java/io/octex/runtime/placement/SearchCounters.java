package io.octex.runtime.placement;

import java.util.concurrent.atomic.LongAdder;

/** Counts the users' searches of one open index, across its versions. Audits are left out. */
public final class SearchCounters {
  private final LongAdder batches = new LongAdder();
  private final LongAdder queries = new LongAdder();
  private final LongAdder scannedQueries = new LongAdder();

  public long batches() {
    return batches.sum();
  }

  public long queries() {
    return queries.sum();
  }

  /** The queries that were compared with every row that passes their filter. */
  public long scannedQueries() {
    return scannedQueries.sum();
  }

  public void countBatch(int size) {
    batches.increment();
    queries.add(size);
  }

  public void countScanned(int count) {
    scannedQueries.add(count);
  }
}
