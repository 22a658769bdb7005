package io.octex.builder;

import io.octex.builder.input.DatasetInput;
import io.octex.builder.input.Input;
import io.octex.builder.plan.BuildRequest;
import io.octex.builder.plan.Sizing;
import io.octex.files.VectorFiles;
import io.octex.files.column.Columns;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Metric;
import io.octex.lattice.data.OptionName;
import io.octex.lattice.fit.Tuning;
import io.octex.runtime.EngineChoice;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** What to build. Start from {@link #DEFAULTS}; each {@code with} method returns a changed copy. */
public final class BuildOptions implements Cloneable {
  /** How far the storage's clock may be ahead of this host's. */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

  public static final BuildOptions DEFAULTS = new BuildOptions();

  private static final int MAX_LABEL_LENGTH = 1024;

  private static final Pattern LAG = Pattern.compile("(?i)start-(\\d{1,6}[hms])");

  /** Opens the queries to calibrate with. */
  private interface Queries {
    Input open(JavaSparkContext spark, Configuration hadoop, Columns columns) throws IOException;
  }

  private Columns columns = Columns.AUTOMATIC;
  private @Nullable Metric metric;
  private @Nullable Integer shards;
  private long gpuMemory = Sizing.DEFAULTS.gpuMemory();
  private EngineChoice engine = EngineChoice.AUTO;
  private double targetRecall = BuildRequest.DEFAULT_TARGET_RECALL;
  private @Nullable Queries queries;
  private Tuning tuning = Tuning.AUTOMATIC;
  private boolean float32;
  private String label = "";
  private int maxBadRows;
  private boolean publish = true;
  private @Nullable Instant inputAsOf;

  private BuildOptions() {}

  /** Names the column of ids, where it is not obvious. For files, "" asks for row positions. */
  public BuildOptions withIdColumn(String name) {
    return edit(copy -> copy.columns = columns.withId(name));
  }

  /** Names the column of vectors, where it is not obvious. */
  public BuildOptions withVectorColumn(String name) {
    return edit(copy -> copy.columns = columns.withVector(name));
  }

  /**
   * Stores these columns with each id, for searches to filter on and to return. Each is a name, or
   * a name and the type to convert it to, such as {@code price:decimal(10,2)}.
   */
  public BuildOptions withColumns(List<String> names) {
    return edit(copy -> copy.columns = columns.withValues(names));
  }

  /** Without this, the metric is the one that the input's file states, or else L2. */
  public BuildOptions withMetric(Metric metric) {
    return edit(copy -> copy.metric = metric);
  }

  /** Without this, there are as few shards as fit {@link #withGpuMemory}. */
  public BuildOptions withShards(int shards) {
    return edit(copy -> copy.shards = shards);
  }

  /** The memory of the smallest GPU that is to build or serve a shard. The default is 64 GiB. */
  public BuildOptions withGpuMemory(long bytes) {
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

  /**
   * A file, folder or glob of typical queries to calibrate with, in place of the input's own rows.
   */
  public BuildOptions withQueries(String location) {
    Queries files =
        (spark, hadoop, columns) ->
            Input.of(spark, VectorFiles.openQueries(location, Columns.POSITIONS, hadoop), hadoop);
    return edit(copy -> copy.queries = files);
  }

  /**
   * As {@link #withQueries(String)}, from rows that need no ids. Their vectors are in the column of
   * {@link #withVectorColumn}, if they have one of that name.
   */
  public BuildOptions withQueries(Dataset<Row> rows) {
    Queries dataset =
        (spark, hadoop, columns) -> DatasetInput.withoutIds(rows, "the queries", columns.vector());
    return edit(copy -> copy.queries = dataset);
  }

  public BuildOptions withShape(IndexShape shape) {
    return edit(copy -> copy.tuning = shape.tuning());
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
    return edit(copy -> copy.maxBadRows = maxBadRows);
  }

  /** False stores the build, and leaves it to a promotion to make it live. */
  public BuildOptions withPublish(boolean publish) {
    return edit(copy -> copy.publish = publish);
  }

  /**
   * Says that the input has every change that was upserted before this time, by the storage's
   * clock. Without this, an upsert that differs from the input holds the build back.
   *
   * @throws IllegalArgumentException if the time has not come yet, which no input can have reached
   */
  public BuildOptions withInputAsOf(Instant time) {
    InvalidInputException.check(
        time.isBefore(Instant.now().plus(CLOCK_SKEW)),
        OptionName.INPUT_AS_OF
            + " is "
            + time
            + ", which is in the future; check its date and zone");
    return edit(copy -> copy.inputAsOf = time);
  }

  /** Says that the input has every change that was upserted before the build is called. */
  public BuildOptions withInputAsOfStart() {
    return edit(copy -> copy.inputAsOf = Instant.MAX);
  }

  /** Takes a time with its zone, {@code start}, or a lag such as {@code start-6h}. */
  public BuildOptions withInputAsOf(String time) {

    String given = time.strip();
    Matcher lag = LAG.matcher(given);
    if (lag.matches()) {
      return withInputAsOf(Instant.now().minus(Duration.parse("PT" + lag.group(1))));
    }
    try {
      return given.equalsIgnoreCase("start") ? withInputAsOfStart() : withInputAsOf(parse(given));
    } catch (DateTimeParseException e) {
      throw new InvalidInputException(
          OptionName.INPUT_AS_OF
              + " takes start, start-6h and the like, or a date and time with its zone, such as"
              + " 2027-01-31T02:00:00Z; not '"
              + time
              + "'",
          e);
    }
  }

  @Nullable Instant inputAsOf() {
    return inputAsOf;
  }

  Columns columns() {
    return columns;
  }

  /** These options with the metric that the files state, unless the user chose one. */
  BuildOptions forFiles(String input, Configuration hadoop) throws IOException {
    return metric != null
        ? this
        : VectorFiles.statedMetric(input, hadoop).map(this::withMetric).orElse(this);
  }

  /** Opens the calibration queries, if there are any. */
  BuildRequest request(JavaSparkContext spark, Configuration hadoop) throws IOException {
    Input opened = queries == null ? null : queries.open(spark, hadoop, columns);
    return new BuildRequest(sizing(), engine, targetRecall, opened, label, publish);
  }

  private Sizing sizing() {
    return new Sizing(
        Objects.requireNonNullElse(metric, Sizing.DEFAULTS.metric()),
        shards,
        gpuMemory,
        tuning,
        float32,
        maxBadRows);
  }

  private BuildOptions edit(Consumer<BuildOptions> change) {
    try {
      BuildOptions copy = (BuildOptions) clone();
      change.accept(copy);
      copy.sizing(); // Refuses a bad value now, before any data is read.
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  /** Also as date(1), Python and SQL print it: with a space for the T, and +0100 or +01. */
  private static Instant parse(String text) {
    String iso =
        text.replaceFirst(" ", "T")
            .replace(',', '.')
            .replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2");
    return OffsetDateTime.parse(iso).toInstant();
  }
}
