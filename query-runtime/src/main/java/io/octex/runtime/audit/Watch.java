package io.octex.runtime.audit;

import io.octex.runtime.audit.Outlook.Reach;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Tells from a lesson's answers whether its queries are still like some that it was fitted to.
 * Queries run up a <em>debt</em> by each sign of an {@link Outlook} that says that they miss too
 * much. If one is too high, another of the outlooks must suit them. Safe for many threads.
 */
final class Watch {
  static final int MAX_OUTLOOKS = 8;

  /** The expected misses beyond the tolerance, in those that one query is allowed. */
  private static final double MAX_DEBT = 200;

  /** Chance seldom gives a debt above this, so the queries that add to one are suspects. */
  private static final double SUSPECT_DEBT = 100;

  /** An outlook suits the suspects if they run up no more than this under it. */
  private static final double SLIGHT_DEBT = 25;

  private static final int MAX_SUSPECTS = 1024;

  private final List<Outlook> outlooks;

  /** Hashes of the latest queries, so that a popular one is charged once. Its size is a prime. */
  private final int[] charged = new int[4093];

  private final double[] debts = new double[Outlook.SIGNS];

  private final List<Reach> suspects = new ArrayList<>();

  private int current;
  private boolean ended;

  /** Takes the lesson's own outlook first, or none if its effort is meant for any query. */
  Watch(List<Outlook> outlooks) {
    this.outlooks = outlooks;
  }

  List<Outlook> outlooks() {
    return outlooks;
  }

  /**
   * Whether the hits of a call's queries may stand. Once some may not, none may.
   *
   * @param filtered whether a filter can explain why their hits are nearer than usual
   */
  synchronized boolean holds(List<Reach> queries, boolean filtered) {
    List<Reach> fresh = queries.stream().filter(this::isFirstCharge).toList();
    boolean mindsNearer = !filtered && outlooks.size() < MAX_OUTLOOKS;
    boolean nearer = mindsNearer && outlooks.get(current).isNearer(fresh);
    double debt = charge(outlooks.get(current), fresh, debts);
    if (debt <= SUSPECT_DEBT) {
      suspects.clear();
    }
    if (debt > SUSPECT_DEBT || nearer) {
      suspects.addAll(fresh);
      suspects.subList(0, Math.max(0, suspects.size() - MAX_SUSPECTS)).clear();
    }
    if (debt > MAX_DEBT || nearer) {
      ended |= !takeAnother(mindsNearer);
    }
    return !ended;
  }

  private boolean takeAnother(boolean mindsNearer) {
    for (int other = 0; other < outlooks.size(); other++) {
      Outlook outlook = outlooks.get(other);
      if (other != current
          && !(mindsNearer && outlook.isNearer(suspects))
          && charge(outlook, suspects, new double[Outlook.SIGNS]) <= SLIGHT_DEBT) {
        current = other;
        Arrays.fill(debts, 0);
        suspects.clear();
        return true;
      }
    }
    return false;
  }

  /** Adds to the debts, and returns the highest. */
  private static double charge(Outlook outlook, List<Reach> queries, double[] debts) {
    double[] misses = outlook.misses(queries);
    double highest = 0;
    for (int sign = 0; sign < debts.length; sign++) {
      debts[sign] = Math.max(0, debts[sign] + misses[sign] - Evidence.TOLERANCE * queries.size());
      highest = Math.max(highest, debts[sign]);
    }
    return highest;
  }

  private boolean isFirstCharge(Reach query) {
    int hash = query.hashCode();
    int slot = Math.floorMod(hash, charged.length);
    boolean first = charged[slot] != hash;
    charged[slot] = hash;
    return first;
  }
}
