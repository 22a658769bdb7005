package io.octex.runtime.column;

/** Users' text, as an error message quotes it. */
public final class Excerpt {
  private static final int CHARACTERS = 40;

  private Excerpt() {}

  /** The start of the text, with nothing in it that could break the line or hide from view. */
  public static String of(String text) {
    StringBuilder shown = new StringBuilder();
    text.codePoints()
        .limit(CHARACTERS)
        .forEach(
            each ->
                shown.appendCodePoint(
                    isVisible(each) ? each : Character.isWhitespace(each) ? ' ' : '?'));
    return text.codePoints().skip(CHARACTERS).findAny().isPresent()
        ? shown + "..."
        : shown.toString();
  }

  private static boolean isVisible(int codePoint) {
    return switch (Character.getType(codePoint)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          false;
      default -> true;
    };
  }
}
