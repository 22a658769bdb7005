package io.octex.builder.stage;

import io.octex.builder.input.Input;
import io.octex.builder.plan.BuildRequest;
import io.octex.builder.plan.Plan;
import io.octex.builder.spark.EngineTasks;
import io.octex.builder.spark.StageRunner;
import io.octex.builder.spark.StageRunner.Stage;
import io.octex.builder.stage.EncodeStage.EncodedShard;
import io.octex.builder.stage.FitStage.Fitted;
import io.octex.files.column.Columns;
import io.octex.format.Manifest;
import io.octex.format.Manifest.ShardFiles;
import io.octex.format.StoredFile;
import io.octex.format.changes.BuildStart;
import io.octex.format.changes.Findings;
import io.octex.format.changes.LeftBehind;
import io.octex.format.history.Lease;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.model.Model;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaSparkContext;

/** Runs the stages of one build in order, and skips those that an earlier run of it finished. */
public final class BuildPipeline {
  /**
   * How a build ended.
   *
   * @param columns the input's columns that were taken
   * @param hiddenRows how many of its rows the stored deletes hide
   */
  public record Result(
      Verdict verdict,
      Version version,
      Columns columns,
      long hiddenRows,
      Findings upserts,
      LeftBehind leftBehind) {}

  private record Scanned(Fitted fitted, SettleStage settling, Optional<LiveSample> live) {
    List<String> faults(Manifest build) {
      return live.map(sample -> sample.faults(build, fitted.profile())).orElse(List.of());
    }
  }

  private final JavaSparkContext spark;
  private final BuildRequest request;
  private final StageRunner stages;

  public BuildPipeline(JavaSparkContext spark, BuildRequest request, StageRunner stages) {
    this.spark = spark;
    this.request = request;
    this.stages = stages;
  }

  public Result run(Stage<Input> input, BuildStart start) throws IOException {
    Storage storage = start.storage();

    try (Lease lease = Lease.take(storage)) {
      ShardTasks tasks =
          stages.run("start", () -> new ShardTasks(new EngineTasks(spark, request.engine())));
      Scanned scanned = stages.run("fit", () -> scan(input.run(), start));
      Fitted fitted = scanned.fitted();
      BuildContext context = new BuildContext(spark, storage, fitted.plan());
      lease.claim(context.files());
      Findings upserts = scanned.settling().finish(context.files());
      Optional<Version> finished =
          stages
              .run("lookup", context::finishedBuild)
              .filter(version -> version.manifest().skippedRows() <= request.sizing().maxBadRows());
      Version version = finished.isPresent() ? finished.get() : construct(tasks, context, fitted);
      long hiddenRows = DeletesStage.run(stages, context, version, upserts);
      LeftBehind leftBehind = LeftBehind.under(version, upserts.settlement());
      PublishChecks checks =
          new PublishChecks(context, version.manifest(), scanned.faults(version.manifest()));
      Verdict verdict =
          stages.run(
              "publish",
              () ->
                  new PublishStage(lease, version, upserts, scanned.settling().outdated())
                      .run(checks, request.publish(), tasks.engineName()));
      return new Result(
          verdict, version, fitted.input().columns(), hiddenRows, upserts, leftBehind);
    }
  }

  private Scanned scan(Input input, BuildStart start) throws IOException {
    SettleStage settling = new SettleStage(spark, start, input, request.label());
    Optional<LiveSample> live = LiveSample.read(start.storage());
    Input watched = live.map(sample -> sample.watch(settling.input())).orElse(settling.input());
    return new Scanned(FitStage.run(watched, request), settling, live);
  }

  private Version construct(ShardTasks tasks, BuildContext context, Fitted fitted)
      throws IOException {
    tasks.checkMemory(fitted.plan().capacity());
    List<EncodedShard> parts =
        stages.run("encode", () -> EncodeStage.run(fitted, context, request.sizing().maxBadRows()));
    List<StoredFile> lists = stages.run("lists", () -> ListsStage.run(tasks, context, parts));
    List<ShardFiles> shards =
        stages.run("neighbors", () -> NeighborsStage.run(tasks, context, parts, lists));
    Calibration calibration =
        stages.run(
            "calibrate",
            () ->
                CalibrateStage.run(
                    tasks,
                    context,
                    shards,
                    request.queries() == null
                        ? Calibration.Source.ROWS
                        : Calibration.Source.QUERIES,
                    fitted.queries(),
                    request.targetRecall()));
    long rows = parts.stream().mapToLong(EncodedShard::ids).sum();
    return writeManifest(context.files(), fitted, rows, calibration, shards);
  }

  private Version writeManifest(
      BuildFiles files, Fitted fitted, long rows, Calibration calibration, List<ShardFiles> shards)
      throws IOException {
    Plan plan = fitted.plan();
    Model model = plan.model();
    return Version.write(
        files.storage(),
        new Manifest(
            Manifest.FORMAT,
            plan.build(),
            request.label(),
            rows,
            fitted.rows() - rows,
            model.dimension(),
            request.sizing().metric(),
            plan.idType(),
            plan.positionalIds(),
            HexFormat.of().toHexDigits(plan.digest()),
            model.format().type(),
            model.settings(),
            request.targetRecall(),
            calibration,
            files.writeModel(model),
            shards,
            plan.columns()));
  }
}
