package io.octex.runtime.audit;

/**
 * Keeps audits and fits to about 3% of the time. A fit takes far longer than an audit, and its
 * effort must not go unchecked for all of its rest. So that rest is taken in parts, each of which
 * at most doubles an audit's own.
 */
final class Rests {
  static final long LEAST_NANOS = 100_000_000;

  /** A rest is this many times as long as the work that earned it. */
  private static final int RATIO = 32;

  private long owedNanos;

  /** The nanoseconds to rest after a round that spent so many on each kind of work. */
  long after(long auditNanos, long fitNanos) {
    long own = Math.max(LEAST_NANOS, RATIO * auditNanos);
    owedNanos += RATIO * fitNanos;
    long paid = Math.min(own, owedNanos);
    owedNanos -= paid;
    return own + paid;
  }

  /** Whether all fits so far have had their rest. */
  boolean allowFits() {
    return owedNanos == 0;
  }
}
