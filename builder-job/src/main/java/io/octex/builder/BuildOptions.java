package io.octex.builder;

import io.octex.files.VectorInput;
import io.octex.gpu.EngineChoice;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Metric;
import io.octex.lattice.fit.Tuning;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What to build. Start from {@link #DEFAULTS}; each {@code with} method returns a changed copy. */
public final class BuildOptions implements Cloneable {
  public static final BuildOptions DEFAULTS = new BuildOptions();

  private static final int MAX_LABEL_LENGTH = 1024;
  private static final int MAX_BAD_ROWS = 1_000_000;

  private Metric metric = Metric.L2;
  private @Nullable Integer shards;
  private long gpuMemory = 64L << 30;
  private EngineChoice engine = EngineChoice.AUTO;
  private double targetRecall = 0.99;
  private @Nullable VectorInput queries;
  private Tuning tuning = Tuning.AUTOMATIC;
  private boolean float32;
  private String label = "";
  private int maxBadRows;
  private boolean publish = true;

  private BuildOptions() {}

  public BuildOptions withMetric(Metric metric) {
    return edit(copy -> copy.metric = metric);
  }

  /** Without this, there are as few shards as fit {@link #withGpuMemory}. */
  public BuildOptions withShards(int shards) {
    InvalidInputException.checkRange("shards", shards, 1, Capacity.MAX_SHARDS);
    return edit(copy -> copy.shards = shards);
  }

  /** The memory of the smallest GPU that is to build or serve a shard. */
  public BuildOptions withGpuMemory(long bytes) {
    InvalidInputException.check(
        bytes >= 1 << 20, "GPU memory of " + bytes + " bytes is too little; write it like 24g");
    return edit(copy -> copy.gpuMemory = bytes);
  }

  public BuildOptions withEngine(EngineChoice engine) {
    return edit(copy -> copy.engine = engine);
  }

  /** The recall that searches get unless they ask for another. */
  public BuildOptions withTargetRecall(double targetRecall) {
    Calibration.checkRecall(targetRecall);
    return edit(copy -> copy.targetRecall = targetRecall);
  }

  /** Typical queries to calibrate with, in place of the input's own rows. */
  public BuildOptions withQueries(VectorInput queries) {
    return edit(copy -> copy.queries = queries);
  }

  public BuildOptions withTuning(Tuning tuning) {
    tuning.check();
    return edit(copy -> copy.tuning = tuning);
  }

  /** True stores full vectors as float32, even where a smaller type would do. */
  public BuildOptions withFloat32(boolean float32) {
    return edit(copy -> copy.float32 = float32);
  }

  /** Names the vectors' space. A build with another label than the live version's is held back. */
  public BuildOptions withLabel(String label) {
    InvalidInputException.checkRange("the label's length", label.length(), 0, MAX_LABEL_LENGTH);
    return edit(copy -> copy.label = label);
  }

  /** How many bad rows may be skipped and listed before the input is refused. */
  public BuildOptions withMaxBadRows(int maxBadRows) {
    InvalidInputException.checkRange("max bad rows", maxBadRows, 0, MAX_BAD_ROWS);
    return edit(copy -> copy.maxBadRows = maxBadRows);
  }

  /** False stores the build, and leaves it to a promotion to make it live. */
  public BuildOptions withPublish(boolean publish) {
    return edit(copy -> copy.publish = publish);
  }

  public Metric metric() {
    return metric;
  }

  public @Nullable Integer shards() {
    return shards;
  }

  public long gpuMemory() {
    return gpuMemory;
  }

  public EngineChoice engine() {
    return engine;
  }

  public double targetRecall() {
    return targetRecall;
  }

  public @Nullable VectorInput queries() {
    return queries;
  }

  public Tuning tuning() {
    return tuning;
  }

  public boolean float32() {
    return float32;
  }

  public String label() {
    return label;
  }

  public int maxBadRows() {
    return maxBadRows;
  }

  public boolean publish() {
    return publish;
  }

  private BuildOptions edit(Consumer<BuildOptions> change) {
    try {
      BuildOptions copy = (BuildOptions) clone();
      change.accept(copy);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
