package io.octex.runtime.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;

/**
 * A uniform sample of the items that were offered since it was last emptied. It skips straight to
 * the next one that it takes, so a large request costs little. Safe for many threads.
 */
final class Reservoir<T> {
  private final int capacity;
  private final Random random;
  private List<T> items = new ArrayList<>();
  private long offered;
  private long next;

  /** The largest of the random keys that the kept items would have, in Li's algorithm L. */
  private double threshold = 1;

  Reservoir(int capacity, Random random) {
    this.capacity = capacity;
    this.random = random;
  }

  /** Offers so many items, and makes only those that it takes. */
  synchronized void offer(int count, IntFunction<T> itemAt) {
    for (; next < offered + count; next += 1 + skip()) {
      T item = itemAt.apply((int) (next - offered));
      if (items.size() < capacity) {
        items.add(item);
      } else {
        items.set(random.nextInt(capacity), item);
      }
    }
    offered += count;
  }

  synchronized List<T> drain() {
    List<T> sample = items;
    items = new ArrayList<>();
    offered = 0;
    next = 0;
    threshold = 1;
    return sample;
  }

  private long skip() {
    if (items.size() < capacity) {
      return 0;
    }
    threshold *= Math.pow(1 - random.nextDouble(), 1.0 / capacity);
    return (long) (Math.log(1 - random.nextDouble()) / Math.log1p(-threshold));
  }
}
