package io.octex.runtime.predicate;

/**
 * What is wrong with a value. Whoever knows where the value came from turns it into the user's
 * error.
 */
final class ValueException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String problem;

  ValueException(String problem) {
    super(problem);
    this.problem = problem;
  }

  String problem() {
    return problem;
  }
}
