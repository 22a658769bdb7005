package io.octex.cli.option;

import io.octex.files.ids.IdFiles;
import io.octex.lattice.data.Ids;
import io.octex.runtime.Filter;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.SearchOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The ids that a search may return. */
public final class FilterOptions {
  @Option(
      names = "--allow",
      paramLabel = "IDS",
      description = "Returns only these ids: a text file with one a line, or Parquet.")
  public @Nullable String allow;

  @Option(names = "--deny", paramLabel = "IDS", description = "Never returns these ids.")
  public @Nullable String deny;

  /** Says how many of each list's ids the index lacks, since those have no effect. */
  public SearchOptions restrict(
      SearchOptions search, OctexIndex index, Configuration hadoop, PrintWriter err)
      throws IOException {
    return search.withFilter(
        Filter.of(
            read("--allow", allow, index, hadoop, err), read("--deny", deny, index, hadoop, err)));
  }

  private static @Nullable Ids read(
      String flag, @Nullable String list, OctexIndex index, Configuration hadoop, PrintWriter err)
      throws IOException {
    if (list == null) {
      return null;
    }
    Ids ids = IdFiles.read(list, index.status().manifest().idType(), hadoop);
    err.printf(
        Locale.ROOT,
        "%s: %,d id(s), of which the index lacks %,d%n",
        flag,
        ids.size(),
        index.countAbsent(ids));
    return ids;
  }
}
