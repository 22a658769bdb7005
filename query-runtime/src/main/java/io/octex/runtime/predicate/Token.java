package io.octex.runtime.predicate;

/**
 * A word of a predicate.
 *
 * @param text without the quotes and escapes of a string or a name
 * @param at where it starts in the predicate
 */
record Token(Kind kind, String text, int at) {
  enum Kind {
    /** A keyword or a name. */
    WORD,
    /** A name in backticks. */
    QUOTED_NAME,
    PARAMETER,
    NUMBER,
    STRING,
    SYMBOL,
    END
  }

  /** Whether this is that keyword, in any case, or that symbol. */
  boolean is(String keyword) {
    // equalsIgnoreCase alone would take the Turkish dotless i for an I.
    return (kind == Kind.WORD || kind == Kind.SYMBOL)
        && text.equalsIgnoreCase(keyword)
        && text.chars().allMatch(each -> each < 128);
  }

  boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }
}
