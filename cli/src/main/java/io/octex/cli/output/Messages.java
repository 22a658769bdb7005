package io.octex.cli.output;

import java.io.PrintWriter;

/** The lines that a command writes to standard error. */
public final class Messages {
  private Messages() {}

  public static void say(PrintWriter err, String message) {
    err.println("octex: " + printable(Flags.rewrite(message)));
    err.flush();
  }

  /** Ids, labels and names may hold line breaks and escape codes; neither reaches the terminal. */
  static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\u2028\\u2029]+", " ");
  }
}
