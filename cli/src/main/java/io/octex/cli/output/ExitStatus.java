package io.octex.cli.output;

/**
 * The exit statuses that OctEx adds to picocli's 0 for success, 1 for a failure and 2 for bad
 * input.
 */
public final class ExitStatus {
  /** The work was done, but did not go live. */
  public static final int HELD_BACK = 3;

  private ExitStatus() {}
}
