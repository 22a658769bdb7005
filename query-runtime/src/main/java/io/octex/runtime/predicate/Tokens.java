package io.octex.runtime.predicate;

import io.octex.lattice.data.InvalidInputException;
import java.util.List;

/** The tokens of a predicate, read from first to last. */
final class Tokens {
  private final PredicateText source;
  private final List<Token> tokens;
  private int next;

  Tokens(PredicateText source) {
    this.source = source;
    tokens = Lexer.tokens(source);
  }

  Token peek() {
    return tokens.get(next);
  }

  /** The end can be taken any number of times. */
  Token take() {
    Token token = peek();
    next = Math.min(next + 1, tokens.size() - 1);
    return token;
  }

  /** Takes these keywords or symbols if all of them come next. */
  boolean skip(String... words) {
    for (int i = 0; i < words.length; i++) {
      if (!tokens.get(next + i).is(words[i])) {
        return false;
      }
    }
    next += words.length;
    return true;
  }

  void expect(String word) {
    if (!skip(word)) {
      throw fault("expected " + (Character.isLetter(word.charAt(0)) ? word : "'" + word + "'"));
    }
  }

  /** An error that points at the next token. */
  InvalidInputException fault(String problem) {
    return fault(peek().at(), problem);
  }

  InvalidInputException fault(int at, String problem) {
    return source.fault(at, problem);
  }
}
