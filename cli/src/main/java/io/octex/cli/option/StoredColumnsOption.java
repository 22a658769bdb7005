package io.octex.cli.option;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The columns that a build stores with each id. */
public final class StoredColumnsOption {
  @Option(
      names = "--columns",
      paramLabel = "NAME[:TYPE]",
      split = ",(?!\\s*\\d+\\s*\\))",
      splitSynopsisLabel = ",",
      description =
          "The columns to store with each id, for searches to filter on and to return. A folder such as tenant=acme is a column too.")
  List<String> names = new ArrayList<>();

  public List<String> names() {
    return names.stream().map(String::strip).toList();
  }
}
