package io.octex.runtime.predicate;

import io.octex.lattice.data.InvalidInputException;
import io.octex.runtime.column.Excerpt;
import io.octex.runtime.predicate.Expression.Literal;
import io.octex.runtime.predicate.Expression.Parameter;
import io.octex.runtime.predicate.Expression.Value;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A predicate with the parameters that have been bound so far. Immutable. */
public final class Clause {
  /**
   * What a parameter is bound to.
   *
   * @param values one for each query if {@code perQuery}, and else one for all
   */
  public record Binding(List<?> values, boolean perQuery) {}

  private final Predicate predicate;
  private final Map<String, Binding> bindings;

  public Clause(Predicate predicate) {
    this(predicate, Map.of());
  }

  private Clause(Predicate predicate, Map<String, Binding> bindings) {
    this.predicate = predicate;
    this.bindings = bindings;
  }

  /** Binds a parameter in each of the clauses that have it and still lack its value. */
  public static List<Clause> bind(List<Clause> clauses, String name, Binding binding) {
    if (clauses.stream().noneMatch(clause -> clause.lacks(name))) {
      List<String> known =
          clauses.stream()
              .flatMap(clause -> clause.predicate.parameters().stream())
              .distinct()
              .toList();
      throw new InvalidInputException(
          known.contains(name)
              ? "parameter " + Predicate.spelled(name) + " is bound twice"
              : "the predicate has no parameter named '"
                  + Excerpt.of(name)
                  + "'"
                  + (known.isEmpty() ? "" : "; it has " + Excerpt.of(String.join(", ", known))));
    }
    return clauses.stream()
        .map(clause -> clause.lacks(name) ? clause.with(name, binding) : clause)
        .toList();
  }

  public Predicate predicate() {
    return predicate;
  }

  /** Throws unless every parameter has a value for each of so many queries. */
  public void requireValues(int queries) {
    for (String name : predicate.parameters()) {
      Binding binding = bindings.get(name);
      if (binding == null) {
        throw new InvalidInputException("parameter " + Predicate.spelled(name) + " has no value");
      } else if (binding.perQuery() && binding.values().size() != queries) {
        throw new InvalidInputException(
            "parameter "
                + Predicate.spelled(name)
                + " has "
                + binding.values().size()
                + " values for "
                + queries
                + " queries");
      }
    }
  }

  /** A parameter that is not bound counts as null. */
  @Nullable Object valueOf(Value operand, int query) {
    if (operand instanceof Literal literal) {
      return literal.value();
    }
    Binding binding = bindingOf(operand);
    return binding == null ? null : binding.values().get(binding.perQuery() ? query : 0);
  }

  /** Whether each query has a value of its own. */
  boolean varies(Value operand) {
    Binding binding = bindingOf(operand);
    return binding != null && binding.perQuery();
  }

  /** The most values that an operand of IN stands for in one query. */
  int mostValues(Value operand) {
    Binding binding = bindingOf(operand);
    return binding == null
        ? 1
        : binding.values().stream().mapToInt(Clause::countValues).max().orElse(0);
  }

  private @Nullable Binding bindingOf(Value operand) {
    return operand instanceof Parameter parameter ? bindings.get(parameter.name()) : null;
  }

  private boolean lacks(String name) {
    return predicate.parameters().contains(name) && !bindings.containsKey(name);
  }

  private Clause with(String name, Binding binding) {
    Map<String, Binding> more = new HashMap<>(bindings);
    more.put(name, binding);
    return new Clause(predicate, more);
  }

  /**
   * The values that an operand of IN stands for: the elements of a collection or an array, or else
   * itself.
   */
  static int countValues(@Nullable Object value) {
    return value instanceof Collection<?> collection
        ? collection.size()
        : isArray(value) ? Array.getLength(value) : 1;
  }

  static Collection<?> listValues(@Nullable Object value) {
    if (isArray(value)) {
      return IntStream.range(0, countValues(value)).mapToObj(i -> Array.get(value, i)).toList();
    }
    return value instanceof Collection<?> collection
        ? collection
        : Collections.singletonList(value);
  }

  private static boolean isArray(@Nullable Object value) {
    return value != null && value.getClass().isArray();
  }
}
