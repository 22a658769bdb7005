package io.octex.cli.output;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A command's result in both its forms: aligned lines for people, and one JSON object. */
public final class Printout {
  private final List<String> lines = new ArrayList<>();
  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  @FormatMethod
  public Printout line(String name, @FormatString String format, Object... values) {
    String text = Messages.printable(String.format(Locale.ROOT, format, values));
    lines.add(String.format("%-10s %s", name, text));
    return this;
  }

  public Printout field(String name, @Nullable Object value) {
    fields.put(name, value);
    return this;
  }

  public void print(PrintWriter out, boolean json) throws IOException {
    if (json) {
      // Standard output has the locale's charset, which under cron turns all else into '?'.
      out.println(
          new ObjectMapper()
              .writer()
              .with(JsonWriteFeature.ESCAPE_NON_ASCII)
              .writeValueAsString(fields));
    } else {
      lines.forEach(out::println);
    }
    out.flush();
  }
}
