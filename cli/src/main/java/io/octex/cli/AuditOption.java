package io.octex.cli;

import picocli.CommandLine.Option;

/** Whether real queries are compared with exact search. */
final class AuditOption {
  @Option(
      names = "--no-audit",
      description = "Keeps the calibrated effort, and does not measure the queries' recall.")
  boolean off;
}
