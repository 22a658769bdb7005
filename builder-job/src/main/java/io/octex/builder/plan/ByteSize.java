package io.octex.builder.plan;

import java.util.Locale;

/** Writes a number of bytes for people. */
public final class ByteSize {
  private ByteSize() {}

  public static String format(long bytes) {
    return bytes < 1L << 30
        ? String.format(Locale.ROOT, "%.1f MiB", bytes / 0x1p20)
        : String.format(Locale.ROOT, "%,.2f GiB", bytes / 0x1p30);
  }
}
