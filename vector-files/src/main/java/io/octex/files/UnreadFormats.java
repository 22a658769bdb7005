package io.octex.files;

import io.octex.lattice.data.OptionName;
import java.util.Optional;
import java.util.regex.Pattern;

/** Files that often hold vectors but are not read, and how to get each in. */
final class UnreadFormats {
  private static final String AS_TABLE =
      "; save it as Parquet, or make it a Spark table and use " + OptionName.TABLE;

  /** A line with the numbers of words and dimensions, or at once a word and its values. */
  private static final Pattern WORD_VECTORS =
      Pattern.compile("\\d+ \\d+ ?\\r?\\n\\S+ |[^\\s\\d.-]\\S*( -?\\d+\\.\\d+(e-?\\d+)?){3}");

  private UnreadFormats() {}

  /** One line for the user, if the name or the first bytes show what the file is. */
  static Optional<String> advice(Location file, String head) {
    if (file.hasExtension(".npz")) {
      return Optional.of(
          "this is a NumPy archive, which is not read; unzip it and give the vectors' .npy file");
    }
    if (file.hasExtension(".safetensors")) {
      return Optional.of(
          "this is a safetensors file, which is not read; load the tensor and save it as .npy with numpy.save");
    }
    if (file.hasExtension(".orc") || (head.startsWith("ORC") && head.contains("\0"))) {
      return Optional.of("this is ORC, which is not read" + AS_TABLE);
    }
    if (file.hasExtension(".avro") || head.startsWith("Obj\1")) {
      return Optional.of("this is Avro, which is not read" + AS_TABLE);
    }
    if (head.startsWith(ParquetFormat.MAGIC)) {
      return Optional.of("this is Parquet under an unknown extension; end its name in .parquet");
    }
    return wordVectors(head);
  }

  static Optional<String> wordVectors(String head) {
    return WORD_VECTORS.matcher(head).lookingAt()
        ? Optional.of(
            "this is a word2vec or GloVe file, which is not read; load it with gensim, and save"
                + " Parquet with the words as id and a column of vectors")
        : Optional.empty();
  }
}
