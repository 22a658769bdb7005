package io.octex.cli.option;

import picocli.CommandLine.Option;

/** Whether real queries are compared with exact search. */
public final class AuditOption {
  @Option(
      names = "--no-audit",
      description =
          "Does not measure the queries' recall. The effort is then generous, or that of octex calibrate.")
  public boolean off;
}
