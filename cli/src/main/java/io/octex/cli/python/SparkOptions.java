package io.octex.cli.python;

import io.octex.builder.BuildOptions;
import io.octex.builder.JoinOptions;
import io.octex.builder.UpsertOptions;
import io.octex.cli.option.InputAsOfOption;
import io.octex.lattice.data.Metric;
import io.octex.runtime.EngineChoice;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.jspecify.annotations.Nullable;

/** The options that Python's arguments stand for. */
final class SparkOptions {
  private SparkOptions() {}

  /** The calibration queries are a location or a {@code Dataset}. */
  static BuildOptions forBuild(Arguments given, @Nullable Object queries) {
    BuildOptions options = BuildOptions.DEFAULTS;
    options = given.text("id_column").map(options::withIdColumn).orElse(options);
    options = given.text("vector_column").map(options::withVectorColumn).orElse(options);
    options = given.texts("columns").map(options::withColumns).orElse(options);
    options = given.choice("metric", Metric.class).map(options::withMetric).orElse(options);
    options = given.text("label").map(options::withLabel).orElse(options);
    options = given.number("target_recall").map(options::withTargetRecall).orElse(options);
    options = given.choice("engine", EngineChoice.class).map(options::withEngine).orElse(options);
    options = given.integer("shards").map(options::withShards).orElse(options);
    options = given.longInteger("gpu_memory").map(options::withGpuMemory).orElse(options);
    options = given.flag("float32").map(options::withFloat32).orElse(options);
    options = given.integer("max_bad_rows").map(options::withMaxBadRows).orElse(options);
    options = given.flag("publish").map(options::withPublish).orElse(options);
    options = InputAsOfOption.apply(given.text("input_as_of").orElse(null), options);
    if (queries instanceof Dataset<?> dataset) {
      return options.withQueries(dataset.toDF());
    }
    return queries == null ? options : options.withQueries((String) queries);
  }

  static UpsertOptions forUpsert(Arguments given) {
    UpsertOptions options = UpsertOptions.DEFAULTS;
    options = given.text("id_column").map(options::withIdColumn).orElse(options);
    options = given.text("vector_column").map(options::withVectorColumn).orElse(options);
    options = given.text("delete_column").map(options::withDeleteColumn).orElse(options);
    options = given.text("label").map(options::withLabel).orElse(options);
    return given.text("writer").map(options::withWriter).orElse(options);
  }

  static JoinOptions forJoin(Arguments given) {
    JoinOptions options = JoinOptions.k(given.integer("k").orElseThrow());
    options = given.text("id_column").map(options::withIdColumn).orElse(options);
    options = given.text("vector_column").map(options::withVectorColumn).orElse(options);
    options = given.text("where").map(options::withWhere).orElse(options);
    for (Map.Entry<String, @Nullable Object> parameter : given.values("params").entrySet()) {
      options = options.withParameter(parameter.getKey(), parameter.getValue());
    }
    options = given.texts("select").map(options::withSelect).orElse(options);
    options = given.number("max_distance").map(options::withMaxDistance).orElse(options);
    options = given.flag("exclude_self").map(options::withExcludeSelf).orElse(options);
    options = given.flag("pairs").map(options::withPairs).orElse(options);
    options = given.number("recall").map(options::withRecall).orElse(options);
    options = given.text("label").map(options::withLabel).orElse(options);
    options = given.choice("engine", EngineChoice.class).map(options::withEngine).orElse(options);
    options = given.integer("tasks").map(options::withTasks).orElse(options);
    options = given.integer("shard_groups").map(options::withShardGroups).orElse(options);
    return given.flag("audit").map(options::withAudit).orElse(options);
  }
}
