package io.octex.runtime.predicate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.filter.Condition;
import io.octex.runtime.column.ColumnPair;
import io.octex.runtime.column.ColumnTable;
import io.octex.runtime.predicate.Expression.Comparison;
import io.octex.runtime.predicate.Expression.Contains;
import io.octex.runtime.predicate.Expression.In;
import io.octex.runtime.predicate.Expression.IsNull;
import io.octex.runtime.predicate.Expression.Junction;
import io.octex.runtime.predicate.Expression.Like;
import io.octex.runtime.predicate.Expression.Name;
import io.octex.runtime.predicate.Expression.Not;
import io.octex.runtime.predicate.Expression.Operand;
import io.octex.runtime.predicate.Expression.Overlaps;
import io.octex.runtime.predicate.Expression.Parameter;
import io.octex.runtime.predicate.Expression.Truth;
import io.octex.runtime.predicate.Expression.Value;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Checks a predicate against an index's columns, and does once all that is the same for every
 * query.
 *
 * <p>A part of a predicate is true, false or unknown, and NOT leaves unknown as it is. So each part
 * is bound to find the rows where it has the <i>wanted</i> truth, and a NOT only changes what is
 * wanted of its part.
 */
public final class Binder {
  private final Clause clause;
  private final ColumnTable table;
  private final ZoneId zone;

  /** The most values that the lists so far have for one query. */
  private long listed;

  private final Set<ColumnPair> pairs = new HashSet<>();

  private Binder(Clause clause, ColumnTable table) {
    this.clause = clause;
    this.table = table;
    zone = clause.predicate().zone();
  }

  /** Binds for a search of so many queries. */
  public static Term bind(Clause clause, ColumnTable table, int queries) {
    clause.requireValues(queries);
    Predicate predicate = clause.predicate();
    if (predicate.columns().size() * predicate.columns().size() > ColumnPair.MOST) {
      check(clause, table); // Too many pairs are refused before any is compared.
    }
    return new Binder(clause, table).bind(predicate.expression(), true);
  }

  /** Throws what binding would, except that parameters need no values yet. */
  public static void check(Clause clause, ColumnTable table) {
    new Binder(clause, new ColumnTable(table.columns(), table.idType()))
        .bind(clause.predicate().expression(), true);
  }

  private Term bind(Expression expression, boolean wanted) {
    if (expression instanceof Not not) {
      return bind(not.term(), !wanted);
    } else if (expression instanceof Junction junction) {
      return Term.junction(
          junction.all() == wanted,
          junction.terms().stream().map(term -> bind(term, wanted)).toList());
    } else if (expression instanceof Comparison test) {
      return comparison(
          test.left(), wanted ? test.operator() : test.operator().negated(), test.right());
    } else if (expression instanceof In test) {
      return in(test, wanted);
    } else if (expression instanceof Contains test) {
      ColumnConditions column = listColumn(test.list(), "array_contains");
      return term(
          test.value(), column + ", and ", given -> column.contains(given, test.value(), wanted));
    } else if (expression instanceof Overlaps test) {
      return overlaps(test, wanted);
    } else if (expression instanceof Like test) {
      return like(test, wanted);
    } else if (expression instanceof IsNull test) {
      return test.operand() instanceof Value value
          ? term(
              List.of(value), query -> constant((clause.valueOf(value, query) == null) == wanted))
          : new Term.Fixed(column((Name) test.operand()).isNull(wanted));
    }
    return truth(((Truth) expression).value(), wanted);
  }

  private Term comparison(Operand left, Operator operator, Operand right) {
    if (left instanceof Name name && right instanceof Value value) {
      ColumnConditions column = scalarColumn(name);
      return term(
          value,
          column + ", and ",
          given -> column.compare(operator, column.convert(given, value)));
    } else if (left instanceof Value first && right instanceof Value second) {
      return term(
          List.of(first, second),
          query -> {
            try {
              return constant(
                  holdsForConstants(
                      clause.valueOf(first, query), operator, clause.valueOf(second, query), zone));
            } catch (ValueException e) {
              throw fault(clause.varies(first) ? first : second, query, e.problem());
            }
          });
    }
    ColumnPair pair = new ColumnPair(find((Name) left), find((Name) right));
    if (pairs.add(pair) && pairs.size() > ColumnPair.MOST) {
      throw fault(
          left.at(), "a predicate compares at most " + ColumnPair.MOST + " pairs of columns");
    }
    try {
      return new Term.Fixed(ColumnConditions.comparePair(pair, operator, table.segments(), zone));
    } catch (ValueException e) {
      throw fault(left.at(), e.problem());
    }
  }

  /** A term with one value. A fault in that value is told after {@code context}. */
  private Term term(Value operand, String context, Function<@Nullable Object, Condition[]> test) {
    return term(
        List.of(operand),
        query -> {
          try {
            return test.apply(clause.valueOf(operand, query));
          } catch (ValueException e) {
            throw fault(operand, query, context + e.problem());
          }
        });
  }

  private Term like(Like test, boolean wanted) {
    ColumnConditions column = scalarColumn(test.column());
    if (!column.isString()) {
      throw fault(test.column().at(), column + ", and LIKE needs a string");
    }
    return term(
        test.pattern(),
        column + ", and ",
        given -> column.like(column.convert(given, test.pattern()), test.escape(), wanted));
  }

  private Term overlaps(Overlaps test, boolean wanted) {
    ColumnConditions column = listColumn(test.list(), "arrays_overlap");
    countListed(test.values());
    Term overlap = listTerm(column, test.values(), values -> column.overlaps(values, wanted));
    return term(
        test.values(),
        query ->
            test.whole() && clause.valueOf(test.values().get(0), query) == null
                ? constant(false)
                : overlap.forQuery(query));
  }

  private void countListed(List<Value> operands) {
    for (Value operand : operands) {
      listed += clause.mostValues(operand);
      if (listed > Predicate.MAX_LIST_VALUES) {
        throw fault(
            operand.at(),
            "the lists of a predicate take at most " + Predicate.MAX_LIST_VALUES + " values");
      }
    }
  }

  private Term in(In test, boolean wanted) {
    ColumnConditions column = scalarColumn(test.column());
    countListed(test.values());
    List<Value> shared = test.values().stream().filter(value -> !clause.varies(value)).toList();
    if (shared.size() == test.values().size()
        || shared.stream().mapToInt(clause::mostValues).sum() < Conditions.LONG_LIST) {
      return in(column, test.values(), wanted);
    }
    // A long list that all queries share is looked up once, beside each query's own values.
    List<Value> own = test.values().stream().filter(clause::varies).toList();
    return Term.junction(!wanted, List.of(in(column, shared, wanted), in(column, own, wanted)));
  }

  private Term in(ColumnConditions column, List<Value> operands, boolean wanted) {
    return listTerm(column, operands, values -> column.in(values, wanted));
  }

  /** A term with a list of values, of which a parameter may give many. */
  private Term listTerm(
      ColumnConditions column,
      List<Value> operands,
      Function<List<@Nullable Object>, Condition[]> test) {
    return term(
        operands,
        query -> {
          List<@Nullable Object> values = new ArrayList<>();
          int blamed = 0;
          try {
            for (; blamed < operands.size(); blamed++) {
              Value operand = operands.get(blamed);
              for (Object value : Clause.listValues(clause.valueOf(operand, query))) {
                values.add(column.convert(value, operand));
              }
            }
            blamed = 0;
            return test.apply(values);
          } catch (ValueException e) {
            throw fault(operands.get(blamed), query, column + ", and " + e.problem());
          }
        });
  }

  private Term truth(Value operand, boolean wanted) {
    return term(
        operand,
        "a value on its own must be a boolean, and ",
        given ->
            constant(
                given != null
                    && Coercion.convert(
                            given, ColumnType.BOOLEAN, operand instanceof Parameter, zone)
                        .equals(wanted)));
  }

  /** Evaluates now, unless an operand differs from query to query. */
  private Term term(List<Value> operands, Term term) {
    return operands.stream().anyMatch(clause::varies) ? term : new Term.Fixed(term.forQuery(0));
  }

  private Condition[] constant(boolean passes) {
    Condition[] conditions = new Condition[table.segments().size()];
    Arrays.fill(conditions, passes ? Condition.ALWAYS : Condition.NEVER);
    return conditions;
  }

  private Column find(Name name) {
    return table
        .findOrId(name.text())
        .orElseThrow(() -> fault(name.at(), table.unknown(name.text())));
  }

  private ColumnConditions column(Name name) {
    Column column = find(name);
    return new ColumnConditions(column, table.parts(column), zone);
  }

  private ColumnConditions listColumn(Name name, String function) {
    ColumnConditions column = column(name);
    if (!column.isList()) {
      throw fault(name.at(), column + ", and " + function + " needs a list");
    }
    return column;
  }

  private ColumnConditions scalarColumn(Name name) {
    ColumnConditions column = column(name);
    if (column.isList()) {
      throw fault(
          name.at(), column + ", so only array_contains, arrays_overlap and IS NULL can test it");
    }
    return column;
  }

  private InvalidInputException fault(Value operand, int query, String problem) {
    return fault(
        operand.at(), clause.varies(operand) ? "for query " + query + ", " + problem : problem);
  }

  private InvalidInputException fault(int at, String problem) {
    return clause.predicate().source().fault(at, problem);
  }

  /** Whether the comparison is true. */
  private static boolean holdsForConstants(
      @Nullable Object left, Operator operator, @Nullable Object right, ZoneId zone) {
    if (left == null || right == null) {
      return operator.nullSafe() && operator.equal() == (left == null && right == null);
    }
    return operator.accepts(
        compareConstants(Coercion.beside(left, right), Coercion.beside(right, left), zone));
  }

  private static int compareConstants(Object left, Object right, ZoneId zone) {
    Instant leftTime = Coercion.instant(left, ColumnType.TIMESTAMP, zone);
    Instant rightTime = Coercion.instant(right, ColumnType.TIMESTAMP, zone);
    Number leftNumber = Coercion.number(left);
    Number rightNumber = Coercion.number(right);
    if (left instanceof String a && right instanceof String b) {
      return Arrays.compareUnsigned(
          Coercion.wellFormed(a).getBytes(UTF_8), Coercion.wellFormed(b).getBytes(UTF_8));
    } else if (left instanceof Boolean a && right instanceof Boolean b) {
      return a.compareTo(b);
    } else if (leftTime != null && rightTime != null) {
      return leftTime.compareTo(rightTime);
    } else if (leftNumber == null || rightNumber == null) {
      throw new ValueException(
          Coercion.describe(left) + " and " + Coercion.describe(right) + " are of different types");
    } else if (leftNumber instanceof Double || rightNumber instanceof Double) {
      return Double.compare(leftNumber.doubleValue() + 0.0, rightNumber.doubleValue() + 0.0);
    }
    List<BigDecimal> both = List.of(Coercion.exact(leftNumber), Coercion.exact(rightNumber));
    Coercion.checkDigits(0, 0, both);
    return both.get(0).compareTo(both.get(1));
  }
}
