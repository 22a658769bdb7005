package io.octex.cli.option;

import io.octex.builder.BuildOptions;
import io.octex.builder.plan.Sizing;
import io.octex.lattice.data.Metric;
import java.util.Optional;
import org.apache.hadoop.util.StringUtils.TraditionalBinaryPrefix;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** What decides the size of an index, for a build and for its plan alike. */
public final class SizingOptions {
  @Option(
      names = "--metric",
      paramLabel = "METRIC",
      description = "${COMPLETION-CANDIDATES}. Default: what the file states, else l2.")
  public @Nullable Metric metric;

  @Option(
      names = "--max-bad-rows",
      paramLabel = "N",
      description = "Bad rows to skip before the input is refused. Default: ${DEFAULT-VALUE}.")
  int maxBadRows = Sizing.DEFAULTS.maxBadRows();

  @Option(
      names = "--gpu-memory",
      paramLabel = "SIZE",
      converter = Bytes.class,
      description = "The memory of the smallest GPU that builds or serves a shard. Default: 64g.")
  public long gpuMemory = Sizing.DEFAULTS.gpuMemory();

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

  @Mixin ShapeOptions shape;

  public BuildOptions buildOptions() {
    BuildOptions options =
        BuildOptions.DEFAULTS
            .withMaxBadRows(maxBadRows)
            .withGpuMemory(gpuMemory)
            .withFloat32(float32)
            .withShape(shape.shape());
    options = metric == null ? options : options.withMetric(metric);
    return shards == null ? options : options.withShards(shards);
  }

  /** For an estimate. The metric that the input states, if any, yields to the user's. */
  public Sizing sizing(Optional<Metric> stated) {
    Metric chosen = metric != null ? metric : stated.orElse(Sizing.DEFAULTS.metric());
    return new Sizing(chosen, shards, gpuMemory, shape.tuning(), float32, maxBadRows);
  }

  /** Sizes as Spark reads them: 24g, 24GB and 24GiB are the same. */
  static final class Bytes implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      try {
        long bytes = TraditionalBinaryPrefix.string2long(text.replaceFirst("(?i)i?b$", ""));
        if (bytes < Sizing.MIN_GPU_MEMORY) {
          throw new TypeConversionException(
              "GPU memory of " + bytes + " bytes is too little; write it like 24g");
        }
        return bytes;
      } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
        throw new TypeConversionException("'" + text + "' is not a size such as 24g or 512m");
      }
    }
  }
}
