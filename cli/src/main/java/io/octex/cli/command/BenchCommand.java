package io.octex.cli.command;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.octex.cli.bench.ApiTimer;
import io.octex.cli.bench.Results;
import io.octex.cli.bench.Sweep;
import io.octex.cli.option.EngineOptions;
import io.octex.cli.option.FilterOptions;
import io.octex.cli.option.IndexOption;
import io.octex.cli.option.QueryOptions;
import io.octex.files.GroundTruth;
import io.octex.files.VectorInput;
import io.octex.files.hits.HitsWriter;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.lattice.data.InvalidInputException;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.OpenOptions;
import io.octex.runtime.SearchOptions;
import io.octex.runtime.Status;
import io.octex.runtime.search.ResidentQueries;
import io.octex.runtime.segment.LoadedVersion;
import io.octex.runtime.tools.OfflineEngines;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "bench",
    description = "Measures recall against queries a second, at rising efforts.",
    footer = "%nExample:%n  octex bench --index my-index --queries queries.fbin --output bench")
public final class BenchCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin IndexOption index;
  @Mixin QueryOptions queries;

  @Option(
      names = "--output",
      required = true,
      paramLabel = "DIR",
      description =
          "The folder for results.json and results.svg; - for the JSON on standard output.")
  String output;

  @Option(
      names = "--truth",
      paramLabel = "PATH",
      description =
          "The true neighbors: big-ann ground truth, .ivecs, .npy or HDF5. Default: exact search.")
  @Nullable String truth;

  @Option(
      names = "--no-lists",
      description = "Starts every walk from the same arbitrary rows, to show what the lists give.")
  boolean noLists;

  @Option(
      names = "--api",
      description =
          "In place of the sweep, times calls of the Java API at the build's target recall.")
  boolean api;

  @Mixin FilterOptions filters;
  @Mixin EngineOptions engine;

  @Override
  public Integer call() throws IOException {
    InvalidInputException.check(
        api || (filters.allow == null && filters.deny == null), "--allow and --deny need --api");
    InvalidInputException.check(
        !api || (truth == null && !noLists),
        "--truth and --no-lists are for the sweep, not for --api");
    OpenOptions options = engine.openOptions().withRefresh(Duration.ZERO);
    VectorInput input = queries.open(options.hadoop());
    boolean toFolder = !output.equals(HitsWriter.STANDARD_OUTPUT);
    for (String file : toFolder ? List.of("results.json", "results.svg") : List.<String>of()) {
      new OutputGuard(output + "/" + file, options.hadoop())
          .refuse("--index", index.location)
          .refuse("--queries", queries.location, input)
          .refuse("--truth", truth)
          .refuse("--allow", filters.allow)
          .refuse("--deny", filters.deny);
    }
    Results results = api ? timeCalls(input, options) : sweep(input, options);
    if (toFolder) {
      results.print(spec.commandLine().getOut());
      results.write(output, options.hadoop());
    } else {
      results.print(spec.commandLine().getErr());
      spec.commandLine().getOut().println(new ObjectMapper().writeValueAsString(results));
    }
    return ExitCode.OK;
  }

  private Results sweep(VectorInput input, OpenOptions options) throws IOException {
    GroundTruth groundTruth = truth == null ? null : GroundTruth.read(truth, options.hadoop());
    Version version = engine.version.open(new Storage(index.location, options.hadoop()));
    try (OfflineEngines engines = new OfflineEngines(options);
        LoadedVersion loaded = engines.load(version);
        ResidentQueries resident =
            new ResidentQueries(
                loaded.shards(), readAll(input, loaded.format()::queryFault, options))) {
      Sweep.Curve curve =
          Sweep.run(version.calibrated(), resident, queries.k, !noLists, groundTruth);
      return Results.of(
          version.manifest(),
          loaded.placement(),
          loaded.engineBytes(),
          resident.count(),
          queries.k,
          curve.frontier(),
          curve.calibrated(),
          null);
    }
  }

  private Results timeCalls(VectorInput input, OpenOptions options) throws IOException {
    try (OctexIndex opened = OctexIndex.open(index.location, options)) {
      Status status = opened.status();
      float[][] vectors = readAll(input, opened::queryFault, options).toArray(float[][]::new);
      SearchOptions search =
          filters.restrict(
              SearchOptions.k(queries.k), opened, options.hadoop(), spec.commandLine().getErr());
      return Results.of(
          Version.named(new Storage(index.location, options.hadoop()), status.version().build())
              .manifest(),
          status.placement(),
          status.engineBytes(),
          vectors.length,
          queries.k,
          List.of(),
          null,
          ApiTimer.run(opened, vectors, search));
    }
  }

  private static List<float[]> readAll(
      VectorInput input, Function<float[], Optional<String>> faults, OpenOptions options)
      throws IOException {
    List<float[]> all = new ArrayList<>();
    QueryOptions.forEachBlock(input, faults, options.hadoop(), (ids, block) -> all.addAll(block));
    return all;
  }
}
