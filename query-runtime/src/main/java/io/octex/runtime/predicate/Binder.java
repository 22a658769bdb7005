package io.octex.runtime.predicate;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.filter.Condition;
import io.octex.runtime.column.ColumnTable;
import io.octex.runtime.predicate.Clause.Binding;
import io.octex.runtime.predicate.Expression.Comparison;
import io.octex.runtime.predicate.Expression.Contains;
import io.octex.runtime.predicate.Expression.In;
import io.octex.runtime.predicate.Expression.IsNull;
import io.octex.runtime.predicate.Expression.Junction;
import io.octex.runtime.predicate.Expression.Literal;
import io.octex.runtime.predicate.Expression.Name;
import io.octex.runtime.predicate.Expression.Not;
import io.octex.runtime.predicate.Expression.Parameter;
import io.octex.runtime.predicate.Expression.Truth;
import io.octex.runtime.predicate.Expression.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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

  private Binder(Clause clause, ColumnTable table) {
    this.clause = clause;
    this.table = table;
  }

  /** Binds for a search of so many queries. */
  public static Term bind(Clause clause, ColumnTable table, int queries) {
    clause.requireValues(queries);
    return new Binder(clause, table).bind(clause.predicate().expression(), true);
  }

  /** Throws what binding would, except that parameters need no values yet. */
  public static void check(Clause clause, List<Column> columns) {
    new Binder(clause, new ColumnTable(columns, List.of()))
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
      ColumnTests column = scalarColumn(test.column());
      Operator operator = wanted ? test.operator() : test.operator().negated();
      return test(test.value(), column, value -> column.compare(operator, value));
    } else if (expression instanceof In test) {
      return in(test, wanted);
    } else if (expression instanceof Contains test) {
      ColumnTests column = column(test.list());
      if (!column.isList()) {
        throw fault(test.list().at(), column + ", and array_contains needs a list");
      }
      return test(test.value(), column, value -> column.contains(value, wanted));
    } else if (expression instanceof IsNull test) {
      return test.operand() instanceof Value value
          ? term(List.of(value), query -> constant((valueOf(value, query) == null) == wanted))
          : new Term.Fixed(column((Name) test.operand()).isNull(wanted));
    }
    return truth(((Truth) expression).value(), wanted);
  }

  /** Turns a value, which {@link Coercion} has converted, into conditions. */
  private interface Test {
    Condition[] of(@Nullable Object value);
  }

  private Term test(Value operand, ColumnTests column, Test test) {
    return term(
        List.of(operand),
        query -> {
          try {
            return test.of(column.convert(valueOf(operand, query), operand instanceof Parameter));
          } catch (BadValue e) {
            throw fault(operand, query, column + ", and " + e.problem());
          }
        });
  }

  private Term in(In test, boolean wanted) {
    ColumnTests column = scalarColumn(test.column());
    return term(
        test.values(),
        query -> {
          List<@Nullable Object> values = new ArrayList<>();
          Value blamed = test.values().get(0);
          try {
            for (Value operand : test.values()) {
              blamed = operand;
              for (Object value : ListValues.of(valueOf(operand, query), values.size())) {
                values.add(column.convert(value, operand instanceof Parameter));
              }
            }
            blamed = test.values().get(0);
            return column.in(values, wanted);
          } catch (BadValue e) {
            throw fault(blamed, query, column + ", and " + e.problem());
          }
        });
  }

  private Term truth(Value operand, boolean wanted) {
    return term(
        List.of(operand),
        query -> {
          Object value = valueOf(operand, query);
          try {
            return constant(
                value != null
                    && Coercion.convert(value, ColumnType.BOOLEAN, operand instanceof Parameter)
                        .equals(wanted));
          } catch (BadValue e) {
            throw fault(operand, query, "a value on its own must be a boolean, and " + e.problem());
          }
        });
  }

  /** Evaluates now, unless an operand differs from query to query. */
  private Term term(List<Value> operands, Term term) {
    return operands.stream().anyMatch(this::varies) ? term : new Term.Fixed(term.forQuery(0));
  }

  private Condition[] constant(boolean passes) {
    Condition[] conditions = new Condition[table.segments().size()];
    Arrays.fill(conditions, passes ? Condition.ALWAYS : Condition.NEVER);
    return conditions;
  }

  private @Nullable Object valueOf(Value operand, int query) {
    if (operand instanceof Literal literal) {
      return literal.value();
    }
    Binding binding = bindingOf(operand);
    return binding == null ? null : binding.values().get(binding.perQuery() ? query : 0);
  }

  private boolean varies(Value operand) {
    Binding binding = bindingOf(operand);
    return binding != null && binding.perQuery();
  }

  private @Nullable Binding bindingOf(Value operand) {
    return operand instanceof Parameter parameter ? clause.binding(parameter.name()) : null;
  }

  private ColumnTests column(Name name) {
    Column column =
        table.find(name.text()).orElseThrow(() -> fault(name.at(), table.unknown(name.text())));
    return new ColumnTests(column, table.parts(column));
  }

  private ColumnTests scalarColumn(Name name) {
    ColumnTests column = column(name);
    if (column.isList()) {
      throw fault(name.at(), column + ", so only array_contains and IS NULL can test it");
    }
    return column;
  }

  private InvalidInputException fault(Value operand, int query, String problem) {
    return fault(operand.at(), varies(operand) ? "for query " + query + ", " + problem : problem);
  }

  private InvalidInputException fault(int at, String problem) {
    return clause.predicate().source().fault(at, problem);
  }
}
