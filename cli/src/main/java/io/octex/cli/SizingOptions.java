package io.octex.cli;

import io.octex.builder.BuildOptions;
import io.octex.files.VectorFiles;
import io.octex.lattice.data.Metric;
import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.StringUtils.TraditionalBinaryPrefix;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** What decides the size of an index, for a build and for its plan alike. */
final class SizingOptions {
  @Option(
      names = "--metric",
      paramLabel = "METRIC",
      description = "${COMPLETION-CANDIDATES}. Default: what the file states, else l2.")
  @Nullable Metric metric;

  @Option(
      names = "--max-bad-rows",
      paramLabel = "N",
      description = "Bad rows to skip before the input is refused. Default: ${DEFAULT-VALUE}.")
  int maxBadRows = BuildOptions.DEFAULTS.maxBadRows();

  @Option(
      names = "--gpu-memory",
      paramLabel = "SIZE",
      converter = Bytes.class,
      description = "The memory of the smallest GPU that builds or serves a shard. Default: 64g.")
  long gpuMemory = BuildOptions.DEFAULTS.gpuMemory();

  @Option(
      names = "--shards",
      paramLabel = "N",
      description = "Default: as few as fit --gpu-memory.")
  @Nullable Integer shards;

  @Option(
      names = "--float32",
      description =
          "Stores full vectors as float32. Default: the smallest type that keeps neighbors in order.")
  boolean float32;

  @Mixin TuningOptions tuning;

  BuildOptions options() {
    BuildOptions options =
        BuildOptions.DEFAULTS
            .withMetric(Objects.requireNonNullElse(metric, BuildOptions.DEFAULTS.metric()))
            .withMaxBadRows(maxBadRows)
            .withGpuMemory(gpuMemory)
            .withFloat32(float32)
            .withTuning(tuning.tuning());
    return shards == null ? options : options.withShards(shards);
  }

  /** Unless the user chose a metric, a file that states one gets it. */
  BuildOptions forFile(BuildOptions options, String input, Configuration hadoop)
      throws IOException {
    return metric != null
        ? options
        : VectorFiles.statedMetric(input, hadoop).map(options::withMetric).orElse(options);
  }

  /** Sizes as Spark reads them: 24g, 24GB and 24GiB are the same. */
  static final class Bytes implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      try {
        return TraditionalBinaryPrefix.string2long(text.replaceFirst("(?i)i?b$", ""));
      } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
        throw new TypeConversionException("'" + text + "' is not a size such as 24g or 512m");
      }
    }
  }
}
