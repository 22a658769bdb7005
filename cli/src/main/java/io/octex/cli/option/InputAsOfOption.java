package io.octex.cli.option;

import io.octex.builder.BuildOptions;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.OptionName;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How fresh a build's input is. */
public final class InputAsOfOption {
  private static final Pattern LAG = Pattern.compile("(?i)start-(\\d{1,6}[hms])");

  @Option(
      names = "--input-as-of",
      paramLabel = "TIME",
      description =
          "The input has every change upserted before this time, such as 2027-01-31T02:00:00Z;"
              + " start is the build's, and start-6h six hours earlier. Without it, an upsert that differs holds the build back.")
  @Nullable String time;

  public BuildOptions applyTo(BuildOptions options) {
    return apply(time, options);
  }

  /** Reads a time as the flag takes it. */
  public static BuildOptions apply(@Nullable String time, BuildOptions options) {
    if (time == null) {
      return options;
    }
    String given = time.strip();
    Matcher lag = LAG.matcher(given);
    if (lag.matches()) {
      return options.withInputAsOf(Instant.now().minus(Duration.parse("PT" + lag.group(1))));
    }
    try {
      return given.equalsIgnoreCase("start")
          ? options.withInputAsOfStart()
          : options.withInputAsOf(parse(given));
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

  /** Also as date(1), Python and SQL print it: with a space for the T, and +0100 or +01. */
  private static Instant parse(String text) {
    String iso =
        text.replaceFirst(" ", "T")
            .replace(',', '.')
            .replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2");
    return OffsetDateTime.parse(iso).toInstant();
  }
}
