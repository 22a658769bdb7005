package io.octex.cli.output;

import io.octex.lattice.data.OptionName;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Rewrites the libraries' messages for the command line, whose users set options with flags. */
public final class Flags {
  /** One name may be the start of another. */
  private static final List<OptionName> LONGEST_FIRST =
      Stream.of(OptionName.values())
          .sorted(Comparator.comparingInt(option -> -option.toString().length()))
          .toList();

  private Flags() {}

  /** The message, with a flag in the place of each {@link OptionName}. */
  static String rewrite(String message) {
    return rewrite(message, Flags::of);
  }

  /** The message, with other names for the options. */
  public static String rewrite(String message, Function<OptionName, String> names) {
    String rewritten = message;
    for (OptionName option : LONGEST_FIRST) {
      rewritten = rewritten.replace(option.toString(), names.apply(option));
    }
    return rewritten;
  }

  private static String of(OptionName option) {
    return switch (option) {
      case ID_COLUMN -> "--id-column";
      case ROW_POSITIONS -> "--id-column \"\"";
      case VECTOR_COLUMN -> "--vector-column";
      case COLUMNS -> "--columns";
      case TABLE -> "--table";
      case METRIC -> "--metric";
      case INPUT_AS_OF -> "--input-as-of";
      case LABEL -> "--label";
      case GPU_MEMORY -> "--gpu-memory";
      case TARGET_RECALL -> "--target-recall";
      case SKETCH_BYTES -> "--sketch-bytes";
    };
  }
}
