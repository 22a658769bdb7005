package io.octex.cli.command;

import io.octex.cli.option.AuditOption;
import io.octex.cli.option.EngineOptions;
import io.octex.cli.option.FilterOptions;
import io.octex.cli.option.IndexOption;
import io.octex.cli.option.QueryOptions;
import io.octex.files.VectorInput;
import io.octex.files.hits.HitsBlock;
import io.octex.files.hits.HitsLayout;
import io.octex.files.hits.HitsWriter;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.runtime.Audit;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.OpenOptions;
import io.octex.runtime.SearchOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "search",
    description = "Finds the nearest rows to each query.",
    footer =
        "%nExample:%n  octex search --index my-index --queries queries.parquet --output hits.jsonl")
public final class SearchCommand implements Callable<Integer> {
  /** A block of short queries at a large k would have more hits than the heap holds. */
  private static final int HITS_AT_ONCE = 1 << 22;

  @Spec CommandSpec spec;
  @Mixin IndexOption index;
  @Mixin QueryOptions queries;

  @Option(
      names = "--output",
      required = true,
      paramLabel = "FILE",
      description =
          "The hits: JSON Lines for a .jsonl, .ndjson or .json name, else Parquet; - for JSON Lines on standard output.")
  String output;

  @Option(
      names = "--recall",
      paramLabel = "R",
      description = "The recall to reach; 1 is exact search. Default: the build's target.")
  @Nullable Double recall;

  @Mixin FilterOptions filters;
  @Mixin AuditOption audit;
  @Mixin EngineOptions engine;

  @Override
  public Integer call() throws IOException {
    OpenOptions options = engine.openOptions().withRefresh(Duration.ZERO).withAudits(false);
    VectorInput input = queries.open(options.hadoop());
    if (!output.equals(HitsWriter.STANDARD_OUTPUT)) {
      new OutputGuard(output, options.hadoop())
          .refuse("--index", index.location)
          .refuse("--queries", queries.location, input)
          .refuse("--allow", filters.allow)
          .refuse("--deny", filters.deny);
    }
    try (OctexIndex opened = OctexIndex.open(index.location, options)) {
      IdType idType = opened.status().version().idType();
      SearchOptions search =
          filters.restrict(
              SearchOptions.k(queries.k), opened, options.hadoop(), spec.commandLine().getErr());
      SearchOptions wanted = recall == null ? search : search.withRecall(recall);
      try (HitsWriter writer =
          HitsWriter.create(
              output, new HitsLayout(input.idType(), idType, List.of()), options.hadoop())) {
        if (!audit.off) {
          audit(opened, input, wanted, options);
        }
        QueryOptions.forEachBlock(
            input,
            opened::queryFault,
            options.hadoop(),
            (ids, block) -> search(opened, wanted, ids, block, writer));
        writer.commit();
      }
      spec.commandLine()
          .getErr()
          .println(
              "searched build "
                  + opened.status().version().build()
                  + " on the "
                  + opened.status().placement());
    }
    return ExitCode.OK;
  }

  private static void search(
      OctexIndex opened, SearchOptions wanted, Ids ids, List<float[]> block, HitsWriter writer)
      throws IOException {
    int atOnce = HITS_AT_ONCE / wanted.k();
    for (int first = 0; first < block.size(); first += atOnce) {
      int end = Math.min(block.size(), first + atOnce);
      Ids some = new Ids(ids.type());
      IntStream.range(first, end).forEach(row -> some.add(ids, row));
      float[][] vectors = block.subList(first, end).toArray(float[][]::new);
      writer.write(new HitsBlock(some, opened.search(vectors, wanted).hits(), Map.of()));
    }
  }

  private void audit(
      OctexIndex opened, VectorInput input, SearchOptions wanted, OpenOptions options)
      throws IOException {
    List<float[]> sample =
        QueryOptions.sample(input, Audit.MAX_QUERIES, opened::queryFault, options.hadoop());
    Audit result = opened.audit(sample.toArray(float[][]::new), wanted);
    if (result.queries() > 0) {
      spec.commandLine().getErr().println("audit: " + result);
    }
  }
}
