package io.octex.runtime.predicate;

import io.octex.lattice.filter.Condition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** A predicate that is ready for a search, or a part of one. Safe for many threads. */
public interface Term {
  /**
   * What a query may return of each segment. The array must not be changed.
   *
   * @throws IllegalArgumentException if one of the query's parameters does not suit its column
   */
  Condition[] forQuery(int query);

  /** Passes every row of so many segments. */
  static Term always(int segments) {
    return new Fixed(Collections.nCopies(segments, Condition.ALWAYS).toArray(Condition[]::new));
  }

  /** A term that is the same for every query. */
  final class Fixed implements Term {
    private final Condition[] conditions;

    Fixed(Condition[] conditions) {
      this.conditions = conditions;
    }

    @Override
    public Condition[] forQuery(int query) {
      return conditions;
    }
  }

  /**
   * Passes what every term passes if {@code all}, and else what any does. There is at least one.
   */
  static Term junction(boolean all, List<Term> terms) {
    List<Term> fixed = terms.stream().filter(Fixed.class::isInstance).toList();
    List<Term> parts =
        new ArrayList<>(terms.stream().filter(term -> !(term instanceof Fixed)).toList());
    if (!fixed.isEmpty()) {
      parts.add(new Fixed(join(all, fixed, 0)));
    }
    return parts.size() == 1 ? parts.get(0) : query -> join(all, parts, query);
  }

  private static Condition[] join(boolean all, List<Term> terms, int query) {
    Condition[][] ofTerm = new Condition[terms.size()][];
    Arrays.setAll(ofTerm, term -> terms.get(term).forQuery(query));
    Condition[] conditions = new Condition[ofTerm[0].length];
    for (int segment = 0; segment < conditions.length; segment++) {
      List<Condition> parts = new ArrayList<>(ofTerm.length);
      for (Condition[] term : ofTerm) {
        parts.add(term[segment]);
      }
      conditions[segment] = Conditions.junction(all, parts);
    }
    return conditions;
  }
}
