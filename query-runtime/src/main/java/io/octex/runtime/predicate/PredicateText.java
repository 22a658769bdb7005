package io.octex.runtime.predicate;

import io.octex.lattice.data.InvalidInputException;
import io.octex.runtime.column.Excerpt;

/** The text of a predicate, for errors that point into it. */
record PredicateText(String text) {
  InvalidInputException fault(int at, String problem) {
    String place =
        at >= text.length()
            ? "at the end of the predicate"
            : "at character "
                + (text.codePointCount(0, at) + 1)
                + " of the predicate, \""
                + Excerpt.of(text.substring(at))
                + "\"";
    return new InvalidInputException(place + ": " + problem);
  }
}
