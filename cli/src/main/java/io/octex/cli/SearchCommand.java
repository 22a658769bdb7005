package io.octex.cli;

import io.octex.files.HitsWriter;
import io.octex.files.VectorInput;
import io.octex.lattice.data.IdType;
import io.octex.runtime.Audit;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.OpenOptions;
import io.octex.runtime.SearchOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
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
final class SearchCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin IndexOption index;
  @Mixin QueryOptions queries;

  @Option(
      names = "--output",
      required = true,
      paramLabel = "FILE",
      description = "The hits: JSON Lines for a .jsonl, .ndjson or .json name, else Parquet.")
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
    try (OctexIndex opened = OctexIndex.open(index.location, options)) {
      IdType idType = opened.status().manifest().idType();
      SearchOptions search = filters.restrict(SearchOptions.k(queries.k), idType, options.hadoop());
      SearchOptions wanted = recall == null ? search : search.withRecall(recall);
      try (HitsWriter writer =
          HitsWriter.create(output, input.idType(), idType, options.hadoop())) {
        if (!audit.off) {
          audit(opened, input, wanted, options);
        }
        QueryOptions.forEachBlock(
            input,
            opened::queryFault,
            options.hadoop(),
            (ids, block) ->
                writer.write(ids, opened.search(block.toArray(float[][]::new), wanted).hits()));
        writer.commit();
      }
      spec.commandLine()
          .getErr()
          .println(
              "searched build "
                  + opened.status().manifest().build()
                  + " on the "
                  + opened.status().placement());
    }
    return ExitCode.OK;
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
