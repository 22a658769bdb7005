package io.octex.cli.option;

import picocli.CommandLine.Option;

/** Whether real queries are compared with exact search. */
public final class AuditOption {
  @Option(
      names = "--no-audit",
      description = "Keeps the calibrated effort, and does not measure the queries' recall.")
  public boolean off;
}
