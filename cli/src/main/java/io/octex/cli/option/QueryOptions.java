package io.octex.cli.option;

import io.octex.files.Split;
import io.octex.files.VectorFiles;
import io.octex.files.VectorInput;
import io.octex.lattice.calibrate.QuerySample;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Limits;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What a command searches for. */
public final class QueryOptions {
  /** Takes checked queries, a block at a time. */
  public interface Handler {
    void accept(Ids ids, List<float[]> queries) throws IOException;
  }

  @Option(
      names = "--queries",
      required = true,
      paramLabel = "PATH",
      description = "The queries: a file, a folder or a glob.")
  public String location;

  @Mixin ColumnOptions columns;

  @Option(
      names = "--k",
      paramLabel = "K",
      description = "Hits for each query. Default: ${DEFAULT-VALUE}.")
  public int k = 10;

  /** Checks what can be checked before the index is loaded. */
  public VectorInput open(Configuration hadoop) throws IOException {
    InvalidInputException.checkRange("k", k, 1, Limits.MAX_K);
    return VectorFiles.openQueries(location, columns.columns(), hadoop);
  }

  /**
   * Reads and checks all the queries, and returns up to {@code count} of them in a random order.
   */
  public static List<float[]> sample(
      VectorInput input,
      int count,
      Function<float[], Optional<String>> faults,
      Configuration hadoop)
      throws IOException {
    QuerySample sample = new QuerySample(count);
    forEachBlock(
        input,
        faults,
        hadoop,
        (ids, block) -> {
          for (int row = 0; row < block.size(); row++) {
            sample.add(ids.hash(row), block.get(row));
          }
        });
    return sample.queries();
  }

  public static void forEachBlock(
      VectorInput input,
      Function<float[], Optional<String>> faults,
      Configuration hadoop,
      Handler handler)
      throws IOException {
    for (Split split : input.splits()) {
      split.forEachBlock(
          hadoop, block -> handler.accept(block.ids(), block.queries(split.file(), faults)));
    }
  }
}
