package io.octex.python;

import io.octex.format.IndexException;
import io.octex.format.storage.Locations;
import io.octex.gpu.cuda.GpuException;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.OptionName;
import io.octex.runtime.AnswerTooLargeException;
import io.octex.runtime.LabelMismatchException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Locale;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.FSError;

/** Why a job failed, in words that name Python's arguments. */
public record Failure(Kind kind, String message) {
  /** Each has an exception in Python. */
  public enum Kind {
    INVALID_INPUT,
    LABEL_MISMATCH,
    TOO_LARGE,
    NO_INDEX,
    STORAGE,
    OTHER
  }

  /** A known cause gets one line. Anything else is a fault in OctEx, and gets its stack trace. */
  static Failure of(Throwable failure) {
    String message = inPythonTerms(failure.getMessage() + Locations.schemeAdvice(failure));
    if (failure instanceof LabelMismatchException) {
      return new Failure(Kind.LABEL_MISMATCH, message);
    }
    if (failure instanceof AnswerTooLargeException) {
      return new Failure(Kind.TOO_LARGE, message);
    }
    if (failure instanceof InvalidInputException) {
      return new Failure(Kind.INVALID_INPUT, message);
    }
    if (failure instanceof IndexException.NoIndex) {
      return new Failure(Kind.NO_INDEX, message);
    }
    if (failure instanceof IOException
        || failure instanceof UncheckedIOException
        || failure instanceof FSError) {
      return new Failure(Kind.STORAGE, message);
    }
    if (failure instanceof OutOfMemoryError) {
      return new Failure(
          Kind.OTHER,
          "out of memory (" + message + "); give Java more, as with OCTEX_JAVA_OPTS=-Xmx32g");
    }
    return new Failure(
        Kind.OTHER,
        failure instanceof GpuException ? message : ExceptionUtils.getStackTrace(failure));
  }

  static String inPythonTerms(String message) {
    return OptionName.rewrite(message, Failure::argument);
  }

  private static String argument(OptionName option) {
    return switch (option) {
      case ROW_POSITIONS -> "id_column=\"\"";
      case TABLE -> "spark.table(name)";
      case SKETCH_BYTES -> "the command's --sketch-bytes";
      default -> option.name().toLowerCase(Locale.ROOT);
    };
  }
}
