package io.octex.builder.stage;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.builder.BuildOptions;
import io.octex.builder.BuildReport;
import io.octex.builder.BuildReport.Outcome;
import io.octex.builder.Builds;
import io.octex.builder.DatasetUpdater;
import io.octex.builder.IndexBuilder;
import io.octex.builder.UpsertOptions;
import io.octex.format.Manifest;
import io.octex.format.Manifest.ShardFiles;
import io.octex.format.history.Commit;
import io.octex.format.history.Commits;
import io.octex.format.history.LastRun;
import io.octex.format.history.Version;
import io.octex.format.history.VersionSwitch;
import io.octex.format.tables.BuildFiles;
import io.octex.format.upsert.DeleteWriter;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.Calibration.Point;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublishingTest {
  private static final float[][] BASE = Vectors.embeddings(50, 4, 1);

  @TempDir Path folder;
  private Path index;
  private BuildReport first;
  private Commit firstCommit;

  @BeforeEach
  void publishFirstVersion() throws IOException {
    index = folder.resolve("index");
    first = build(BASE, Builds.TINY);
    firstCommit = live();
  }

  @Test
  void unchangedInputCostsOneScanAlsoAfterARollback() throws IOException {
    BuildReport again = build(BASE, Builds.TINY);
    assertThat(again.outcome()).isEqualTo(Outcome.UNCHANGED);
    assertThat(again.stageTimes()).containsKey("fit").doesNotContainKey("encode");
    assertThat(live()).isEqualTo(firstCommit);
    assertThat(lastRun(again).isUnchanged()).isTrue();

    float[][] next = Vectors.embeddings(50, 4, 2);
    build(next, Builds.TINY);
    VersionSwitch.rollBack(Builds.storage(index));
    BuildReport rejected = build(next, Builds.TINY);
    assertThat(rejected.outcome()).isEqualTo(Outcome.REJECTED);
    assertThat(rejected.stageTimes()).doesNotContainKey("encode");
    assertThat(Builds.soundLive(index).manifest()).isEqualTo(Builds.manifest(index, first));
  }

  @Test
  void oneChangedValueIsANewVersionThoughNameSizeAndTimeStay() throws IOException {
    Path file = folder.resolve("base.fbin");
    FileTime time = Files.getLastModifiedTime(file);
    float[][] changed = Vectors.map(BASE, value -> value);
    changed[3][2] = Math.nextUp(changed[3][2]);
    Vectors.writeFbin(file, changed);
    Files.setLastModifiedTime(file, time);

    assertThat(Builds.tiny(file.toString(), index, Builds.TINY).outcome())
        .isEqualTo(Outcome.PUBLISHED);
  }

  @Test
  void aBuildThatDiffersTooMuchIsHeld() throws IOException {
    assertHeld(build(Arrays.copyOf(BASE, 40), Builds.TINY), "40 rows");
    assertHeld(build(Vectors.embeddings(50, 5, 1), Builds.TINY), "dimension is 5");
    assertHeld(build(BASE, Builds.TINY.withMetric(Metric.COSINE)), "metric is cosine");
    assertHeld(build(BASE, Builds.TINY.withLabel("v2")), "label is 'v2'");
    assertThat(build(Arrays.copyOf(BASE, 41), Builds.TINY).outcome()).isEqualTo(Outcome.PUBLISHED);
  }

  @Test
  void aStoredBuildIsCheckedBeforeALaterRunPublishesIt() throws IOException {
    float[][] next = Vectors.embeddings(50, 4, 2);
    BuildReport stored = build(next, Builds.TINY.withPublish(false));
    assertThat(stored.outcome()).isEqualTo(Outcome.STORED);
    assertThat(live()).isEqualTo(firstCommit);
    Path model = index.resolve(Builds.manifest(index, stored).model().path());
    Files.write(model, new byte[(int) Files.size(model)]);

    build(next, Builds.TINY);
    assertThat(Builds.soundLive(index).manifest()).isEqualTo(Builds.manifest(index, stored));
  }

  @Test
  void aRerunRestoresAFileThatTheLiveVersionLost() throws IOException {
    Files.delete(index.resolve(Builds.manifest(index, first).shards().get(0).lists().path()));
    build(BASE, Builds.TINY);
    assertThat(Builds.soundLive(index).manifest()).isEqualTo(Builds.manifest(index, first));
  }

  @Test
  void aBuildWithAnotherKindOfIdsIsHeld() throws IOException {
    assertHeld(buildWithIds("id"), "kind of ids is int64, but the live version's is row positions");

    index = folder.resolve("keyed");
    first = buildWithIds("id");
    assertHeld(build(BASE, Builds.TINY), "kind of ids is row positions, but the live version's");
    assertHeld(buildWithIds("string(id)"), "kind of ids is string");
    assertHeld(buildWithIds("cast(id as decimal(20,0))"), "kind of ids is uint64");
    assertThat(buildWithIds("int(id + 7)").outcome()).isEqualTo(Outcome.PUBLISHED);
  }

  @Test
  void aBrokenInputIsHeldAndAHealthyOneIsNot() throws IOException {
    index = folder.resolve("keyed");
    String model = "hash(id, i) / 1e9";
    first = night("true", model, "id");
    assertThat(night("true", "i", "id").reasons()).anyMatch(why -> why.contains("the same vector"));
    assertHeld(night("true", "hash(if(id < 90, id, 0), i) / 1e9", "id"), "only 90 distinct");
    assertHeld(night("true", model, "if(id < 2, id, null)"), "'price' is null in 99.0% of");
    assertHeld(night("true", "hash(id, -i) / 1e9", "id"), "as if from another model");

    String noisyOrEdited = "hash(if(id % 3 = 0, id, -id), i) / 1e9 + hash(i, id) / 1e11";
    assertThat(night("true", noisyOrEdited, "if(id % 2 = 0, id, null)").outcome())
        .isEqualTo(Outcome.PUBLISHED);

    index = folder.resolve("all equal");
    assertThat(night("true", "i", "id").outcome()).isEqualTo(Outcome.HELD);
  }

  @Test
  void deletedRowsAreNotMissed() throws IOException {
    index = folder.resolve("keyed");
    String model = "hash(id, i) / 1e9";
    first = night("true", model, "id");
    Ids deleted = Ids.of(IdType.INT64, LongStream.range(0, 45).toArray());
    DeleteWriter.write(Version.live(Builds.storage(index)), "ids", deleted);
    // It deletes 45 rows and 100 ids that were never there, and replaces 40 rows.
    new DatasetUpdater(
            Builds.shared(), index.toString(), UpsertOptions.DEFAULTS.withDeleteColumn("gone"))
        .upsert(
            rows(300, model, "id")
                .where("id between 45 and 129 or id >= 200")
                .selectExpr("*", "id not between 90 and 129 as gone"));

    assertHeld(
        night("id >= 130", model, "id"),
        "70 rows, at least a fifth fewer than the live version's 110");
    assertThat(night("id >= 90", model, "id").outcome()).isEqualTo(Outcome.PUBLISHED);
  }

  private BuildReport night(String kept, String element, String price) throws IOException {
    BuildOptions options = Builds.TINY.withColumns(List.of("price")).withInputAsOfStart();
    return new IndexBuilder(Builds.shared(), options)
        .build(rows(200, element, price).where(kept), index.toString());
  }

  private static Dataset<Row> rows(int count, String element, String price) {
    return Builds.shared()
        .range(count)
        .selectExpr(
            "id",
            "transform(sequence(1, 8), i -> float(" + element + ")) as v",
            price + " as price");
  }

  @Test
  void theGateOnExactSearchCountsDistinctVectorsAndNotIds() throws IOException {
    index = folder.resolve("twins");
    float[][] twins = new float[1_000_001][];
    Arrays.setAll(twins, row -> BASE[row % 2]);
    BuildReport report = build(twins, Builds.TINY.withTargetRecall(0.99999));
    assertThat(Builds.manifest(index, report).searchesExactly()).isTrue();
    assertThat(report.outcome()).isEqualTo(Outcome.PUBLISHED);

    Manifest built = Builds.manifest(index, report);
    assertThat(PublishChecks.of(resized(built, 1_000_000, 0.99999))).isEmpty();
    assertThat(PublishChecks.of(resized(built, 1_000_001, 0.99999)))
        .singleElement()
        .asString()
        .contains("only exact search of all 1,000,001 distinct vectors reaches a recall of 0.9;");
    assertThat(PublishChecks.of(resized(built, 1_000_001, 1))).isEmpty();

    // Rows among near copies may miss the target where real queries do not.
    Point walked = new Point(10, 0.9, 0.92, 1000, new Effort(16, 8, 10, 64, 16));
    Calibration hard =
        new Calibration(Calibration.Source.ROWS, 1024, List.of(walked, Point.exact(10, 0.99)));
    assertThat(PublishChecks.of(resized(built.withCalibration(hard), 1_000_001, 0.99))).isEmpty();
  }

  /** Building a million distinct vectors would take minutes, so only the manifest has them. */
  private static Manifest resized(Manifest build, int distinct, double targetRecall) {
    ShardFiles shard = build.shards().get(0);
    return new Manifest(
        build.format(),
        build.build(),
        build.label(),
        build.rows(),
        build.skippedRows(),
        build.dimension(),
        build.metric(),
        build.idType(),
        build.positionalIds(),
        build.inputDigest(),
        build.elementType(),
        build.settings(),
        targetRecall,
        build.calibration(),
        build.model(),
        List.of(
            new ShardFiles(
                distinct, shard.parts(), shard.lists(), shard.neighbors(), shard.landmarks())),
        build.columns());
  }

  private BuildReport buildWithIds(String id) throws IOException {
    return new IndexBuilder(Builds.shared(), Builds.TINY)
        .build(
            Builds.shared().range(50).selectExpr(id + " as id", "array(id, 1, 2, 3) as v"),
            index.toString());
  }

  private Commit live() throws IOException {
    return new Commits(Builds.storage(index)).live();
  }

  private void assertHeld(BuildReport report, String reason) throws IOException {
    assertThat(report.outcome()).isEqualTo(Outcome.HELD);
    assertThat(report.reasons()).singleElement().asString().contains(reason);
    assertThat(lastRun(report).reasons()).isEqualTo(report.reasons());
    assertThat(Builds.soundLive(index).manifest()).isEqualTo(Builds.manifest(index, first));
  }

  private LastRun lastRun(BuildReport report) throws IOException {
    return LastRun.of(new BuildFiles(Builds.storage(index), report.build())).orElseThrow();
  }

  private BuildReport build(float[][] vectors, BuildOptions options) throws IOException {
    return Builds.tiny(Vectors.writeFbin(folder.resolve("base.fbin"), vectors), index, options);
  }
}
