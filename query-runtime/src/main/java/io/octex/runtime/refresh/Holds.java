package io.octex.runtime.refresh;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** The few names that were renewed last, each until its term ends. For one thread at a time. */
final class Holds {
  private final int most;

  /** When each ends, by {@link System#nanoTime}. The one that was renewed last comes last. */
  private final Map<String, Long> ends = new LinkedHashMap<>();

  Holds(int most) {
    this.most = most;
  }

  void renew(String name, Duration term) {
    ends.remove(name);
    ends.put(name, System.nanoTime() + term.toNanos());
    if (ends.size() > most) {
      ends.remove(ends.keySet().iterator().next());
    }
  }

  boolean holds(String name) {
    Long end = ends.get(name);
    return end != null && end - System.nanoTime() > 0;
  }

  /** Whether it holds this name, and renewed no other since. */
  boolean isLatest(String name) {
    return holds(name) && ends.keySet().stream().toList().indexOf(name) == ends.size() - 1;
  }
}
