package io.octex.files.formats.matrix;

import io.octex.files.io.OpenFile;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A big-ann file whose name does not give the type of its values, as DiskANN writes it. It is read
 * only where they are evidently float32.
 */
public final class BinFormat implements MatrixFormat {
  /** A line with the numbers of words and dimensions, or at once a word and its values. */
  private static final Pattern WORD_VECTORS =
      Pattern.compile("\\d+ \\d+ ?\\r?\\n\\S+ |[^\\s\\d.-]\\S*( -?\\d+\\.\\d+(e-?\\d+)?){3}");

  private static final int SAMPLED_VALUES = 1 << 14;

  @Override
  public String title() {
    return BigAnnFormat.FBIN.title();
  }

  @Override
  public List<String> extensions() {
    return List.of(".bin");
  }

  @Override
  public Matrix matrix(OpenFile file, Role role) throws IOException {
    if (BigAnnFormat.FBIN.fits(file)) {
      Matrix matrix = BigAnnFormat.FBIN.matrix(file, role);
      if (holdsIntegers(file, matrix)) {
        throw file.invalid(
            "the values look like int32, as in ground truth; if they are vectors, end the name in"
                + " .ibin for int32 or .fbin for float32");
      }
      return matrix;
    }
    if (BigAnnFormat.U8BIN.fits(file)) {
      throw file.invalid(
          "the values take one byte, and may be signed or not; end the name in .i8bin or .u8bin");
    }
    if (BigAnnFormat.F16BIN.fits(file)) {
      throw file.invalid("the values take two bytes; if they are float16, end the name in .f16bin");
    }
    Optional<String> words = adviceOnWordVectors(file.head());
    if (words.isPresent()) {
      throw file.invalid(words.get());
    }
    throw file.invalid(
        "the file is cut off, or not big-ann float32: its length does not match the numbers of rows"
            + " and dimensions that such a file begins with; save a bare matrix as .npy");
  }

  /** Read as float32, an int32 below 2^23 is subnormal, which the values of vectors are not. */
  private static boolean holdsIntegers(OpenFile file, Matrix matrix) throws IOException {
    long values = matrix.rows() * matrix.columns();
    int count = (int) Math.min(values, SAMPLED_VALUES);
    FloatBuffer sample =
        file.bytes().at(file.length() - values * Float.BYTES, count * Float.BYTES).asFloatBuffer();
    while (sample.hasRemaining()) {
      float value = sample.get();
      if (value > 0 && value < Float.MIN_NORMAL) {
        return true;
      }
    }
    return false;
  }

  /** One line for the user, if a file with these first bytes is one. */
  public static Optional<String> adviceOnWordVectors(String head) {
    return WORD_VECTORS.matcher(head).lookingAt()
        ? Optional.of(
            "this is a word2vec or GloVe file, which is not read; load it with gensim, and save"
                + " Parquet with the words as id and a column of vectors")
        : Optional.empty();
  }
}
