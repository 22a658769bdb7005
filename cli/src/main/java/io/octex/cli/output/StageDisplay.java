package io.octex.cli.output;

import io.octex.builder.Progress;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;

/** Shows a build's progress: one plain line for each stage, and on a terminal a bar until then. */
public record StageDisplay(PrintWriter err, boolean terminal) implements Progress {
  private static final int BAR_WIDTH = 30;
  private static final String ERASE_LINE = "\r\u001b[K";

  /** {@code System.console()} says nothing about standard error, so this asks Linux. */
  public static boolean standardErrorIsTerminal() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/2"))
              .toString()
              .matches("/dev/(pts/|tty).*")
          && !"dumb".equals(System.getenv("TERM"));
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public void running(String stage, Duration time, int tasksDone, int tasks) {
    if (terminal) {
      int filled = Math.min(BAR_WIDTH, BAR_WIDTH * tasksDone / Math.max(1, tasks));
      String bar =
          "  ["
              + "#".repeat(filled)
              + "-".repeat(BAR_WIDTH - filled)
              + "] "
              + tasksDone
              + "/"
              + tasks
              + " tasks";
      err.print(ERASE_LINE + line(stage, time) + (tasks == 0 ? "" : bar));
      err.flush();
    }
  }

  @Override
  public void finished(String stage, Duration time) {
    erase();
    err.println(line(stage, time));
    err.flush();
  }

  /** Takes away the bar, if there is one. */
  public void erase() {
    if (terminal) {
      err.print(ERASE_LINE);
    }
  }

  private static String line(String stage, Duration time) {
    return String.format(Locale.ROOT, "%-10s %7.1f s", stage, time.toMillis() / 1e3);
  }
}
