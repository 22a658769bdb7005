package io.octex.lattice.testing;

import io.octex.lattice.model.Matrices;
import java.util.Random;
import java.util.function.IntFunction;

/** Corpora whose rows are a poor guide to their queries, mostly because they come in families. */
public enum FamilyData {
  /** Each vector 13 times, with a little noise. */
  COPIES,
  /** Products in 40 variants, each of which adds one of eight colours and one of five sizes. */
  VARIANTS,
  /** One row in fifty is the same vector, but for rounding. */
  ROUNDED,
  /** Families that are larger than a neighbor row, and loose enough for sketches to tell apart. */
  LARGE_FAMILIES,
  /** Overlapping windows of one long text. The queries are single words. */
  CHUNKS,
  /** Tight families whose sizes fall as one over their rank, as those of log lines do. */
  FORMS;

  private static final int DIMENSION = 96;
  private static final int TOPICS = 28;
  private static final int QUERIES = 500;
  private static final int WINDOW = 10;
  private static final int FORMS_FAMILIES = 300;

  /** The queries belong to no family. */
  public HardData.Case make(int rows) {
    return make(rows, QUERIES);
  }

  public HardData.Case make(int rows, int queries) {
    Random random = new Random(7);
    float[][] basis = Matrices.gaussian(TOPICS, DIMENSION, random);
    IntFunction<float[][]> strangers =
        count ->
            Vectors.map(
                Matrices.multiply(Matrices.gaussian(count, TOPICS, random), basis),
                x -> x + 0.05 * random.nextGaussian());
    float[][] sources = strangers.apply(rows + WINDOW);
    float[][] options = strangers.apply(13);
    float[][] noise = Matrices.gaussian(rows, DIMENSION, random);
    float[][] base = new float[rows][DIMENSION];
    for (int row = 0; row < rows; row++) {
      for (int i = 0; i < DIMENSION; i++) {
        base[row][i] =
            switch (this) {
              case COPIES -> sources[row / 13][i] + 0.1f * noise[row][i];
              case VARIANTS ->
                  sources[row / 40][i]
                      + 0.2f * options[row % 8][i]
                      + 0.1f * options[8 + row / 8 % 5][i];
              case ROUNDED ->
                  row % 50 == 0 ? sources[0][i] + 2e-6f * noise[row][i] : sources[row][i];
              case LARGE_FAMILIES -> sources[row / 120][i] + noise[row][i];
              case CHUNKS -> window(sources, row, i);
              case FORMS -> sources[form(row, rows)][i] + 0.12f * sources[row][(i + 1) % DIMENSION];
            };
      }
    }
    return new HardData.Case(base, strangers.apply(queries));
  }

  /** The family of one of so many rows of {@link #FORMS}. */
  public static int form(int row, int rows) {
    return (int) Math.pow(FORMS_FAMILIES + 1, (double) row / rows) - 1;
  }

  private static float window(float[][] words, int first, int i) {
    float sum = 0;
    for (int word = first; word < first + WINDOW; word++) {
      sum += words[word][i];
    }
    return sum / (float) Math.sqrt(WINDOW);
  }
}
