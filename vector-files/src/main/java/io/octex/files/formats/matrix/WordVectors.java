package io.octex.files.formats.matrix;

import java.util.Optional;
import java.util.regex.Pattern;

/** Recognizes word2vec and GloVe files, which are not read but often share the name .bin. */
public final class WordVectors {
  /** A line with the numbers of words and dimensions, or at once a word and its values. */
  private static final Pattern WORD_VECTORS =
      Pattern.compile("\\d+ \\d+ ?\\r?\\n\\S+ |[^\\s\\d.-]\\S*( -?\\d+\\.\\d+(e-?\\d+)?){3}");

  private WordVectors() {}

  /** One line for the user, if a file with these first bytes is one. */
  public static Optional<String> advice(String head) {
    return WORD_VECTORS.matcher(head).lookingAt()
        ? Optional.of(
            "this is a word2vec or GloVe file, which is not read; load it with gensim, and save"
                + " Parquet with the words as id and a column of vectors")
        : Optional.empty();
  }
}
