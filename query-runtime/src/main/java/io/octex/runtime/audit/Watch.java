package io.octex.runtime.audit;

import io.octex.runtime.audit.Outlook.Reach;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds each call's answers against the {@link Outlook} of the lesson that gave them, and tells the
 * {@link Evidence}. Safe for many threads.
 */
final class Watch {
  enum Verdict {
    HOLDS,
    ENDED,

    /**
     * The queries are nearer to their hits than the audited ones. Such queries are mostly easier,
     * but not if those lay outside the rows, so only an audit can tell.
     */
    UNTRIED
  }

  /** So many queries show what kind of traffic a call is. */
  static final int TELLING_CALL = 64;

  /** A call is nearer than some queries if this share of its own is nearer than all of those. */
  private static final double NEARER_SHARE = 0.125;

  private static final int MAX_TRIED = 8;

  private final Evidence evidence;
  private final double target;

  /** Hashes of the latest queries, so that a popular one is charged once. Its size is a prime. */
  private final int[] charged = new int[4093];

  /** The outlooks of the calls that were untried under the lesson. */
  private final List<Outlook> tried = new ArrayList<>();

  private @Nullable Lesson lesson;

  Watch(Evidence evidence, double target) {
    this.evidence = evidence;
    this.target = target;
  }

  /** Takes the reaches of a call's queries, whose later hits are of this rank. */
  synchronized Verdict judge(Lesson known, List<Reach> queries, int rank) {
    if (!known.equals(lesson)) {
      lesson = known;
      Arrays.fill(charged, 0);
      tried.clear();
    }
    Outlook outlook = known.outlooks().get(rank);
    List<Reach> fresh = queries.stream().filter(this::isFirstCharge).toList();
    boolean telling = queries.size() >= TELLING_CALL;
    if (!evidence.charge(known, fresh.size(), outlook.misses(fresh))) {
      lesson = null;
      if (telling) {
        evidence.resume(former -> suits(former.outlooks().get(rank), queries));
      }
      return Verdict.ENDED;
    }
    if (!telling
        || !isNearer(outlook, queries)
        || tried.size() == MAX_TRIED
        || tried.stream().anyMatch(each -> !isNearer(each, queries) && suits(each, queries))) {
      return Verdict.HOLDS;
    }
    tried.add(
        new Outlook(
            queries.stream().mapToDouble(Reach::first).toArray(),
            queries.stream().mapToDouble(Reach::later).toArray(),
            new double[queries.size()],
            target));
    return Verdict.UNTRIED;
  }

  private boolean isFirstCharge(Reach query) {
    int hash = query.hashCode();
    int slot = Math.floorMod(hash, charged.length);
    boolean first = charged[slot] != hash;
    charged[slot] = hash;
    return first;
  }

  private static boolean suits(Outlook outlook, List<Reach> queries) {
    return Arrays.stream(outlook.misses(queries))
        .allMatch(sum -> sum <= Evidence.TOLERANCE * queries.size());
  }

  private static boolean isNearer(Outlook outlook, List<Reach> queries) {
    return queries.stream().filter(query -> outlook.isEasier(query.first())).count()
        >= NEARER_SHARE * queries.size();
  }
}
