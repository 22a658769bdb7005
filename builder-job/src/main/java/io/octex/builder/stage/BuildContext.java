package io.octex.builder.stage;

import io.octex.builder.plan.Plan;
import io.octex.builder.spark.Serialized;
import io.octex.format.history.Commits;
import io.octex.format.history.Version;
import io.octex.format.resume.Receipt;
import io.octex.format.resume.Receipts;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import scala.Tuple2;

/** What every task of a build needs, and what earlier runs of the same build have left for it. */
final class BuildContext implements Serializable {
  private static final long serialVersionUID = 1;

  /** Only the driver has it. */
  private final transient JavaSparkContext spark;

  private final String location;
  private final String build;
  private final Broadcast<Serialized<Plan>> plan;
  private final Broadcast<SerializableConfiguration> hadoop;

  BuildContext(JavaSparkContext spark, Storage storage, Plan plan) {
    this.spark = spark;
    location = storage.location();
    build = plan.build();
    this.plan = spark.broadcast(new Serialized<>(plan));
    hadoop = spark.broadcast(new SerializableConfiguration(storage.hadoop()));
  }

  /** Deserializes the plan and its model, so a task should call it only once. */
  Plan plan() {
    return plan.value().get();
  }

  Broadcast<Serialized<Plan>> sharedPlan() {
    return plan;
  }

  BuildFiles files() throws IOException {
    return new BuildFiles(new Storage(location, hadoop.value().value()), build);
  }

  /** Sends a value to each executor once, and not with each task. */
  <T> Broadcast<T> share(T value) {
    return spark.broadcast(value);
  }

  /** Records that a task has stored its file, for a rerun to find. */
  Receipt finish(String kind, int number, Receipt receipt) throws IOException {
    new Receipts(files()).write(kind + "-" + number, receipt);
    return receipt;
  }

  /**
   * The finished steps of one kind, by number. Tasks first check each step's files against their
   * checksums.
   */
  Map<Integer, Receipt> finished(String kind) throws IOException {
    List<String> steps =
        new Receipts(files()).steps().stream().filter(step -> step.startsWith(kind + "-")).toList();
    Map<Integer, Receipt> receipts = new HashMap<>();
    spread(steps)
        .flatMapToPair(
            step ->
                new Receipts(files())
                    .readIfIntact(step).stream()
                        .map(receipt -> new Tuple2<>(step, new Serialized<>(receipt)))
                        .iterator())
        .collect()
        .forEach(
            found ->
                receipts.put(
                    Integer.valueOf(found._1().substring(kind.length() + 1)), found._2().get()));
    return receipts;
  }

  /**
   * The build, if an earlier run finished it. A build that is neither live nor rejected may be
   * about to go live, so tasks first check all its files.
   */
  Optional<Version> finishedBuild() throws IOException {
    Optional<Version> version = Version.ifComplete(files());
    Commits commits = new Commits(files().storage());
    if (version.isEmpty()
        || commits.head().filter(head -> head.build().equals(build)).isPresent()
        || commits.rejected().contains(build)) {
      return version;
    }
    long damaged =
        spread(version.get().manifest().files().stream().map(Serialized::new).toList())
            .filter(file -> files().storage().fault(file.get()).isPresent())
            .count();
    return damaged == 0 ? version : Optional.empty();
  }

  /** One task for each item. */
  <T> JavaRDD<T> spread(List<T> items) {
    return items.isEmpty() ? spark.emptyRDD() : spark.parallelize(items, items.size());
  }
}
