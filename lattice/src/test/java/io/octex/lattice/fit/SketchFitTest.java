package io.octex.lattice.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.lattice.data.Metric;
import io.octex.lattice.model.Matrices;
import io.octex.lattice.model.Settings;
import io.octex.lattice.model.Sketcher;
import io.octex.lattice.testing.Shards;
import io.octex.lattice.testing.Vectors;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SketchFitTest {
  private static final int DIMENSION = 256;

  @ParameterizedTest
  @CsvSource({"12, 0.7, true", "1000, 0.7, false", "12, 0, false"})
  void everyDirectionIsKeptOnlyWhereLargeFamiliesDifferInAll(
      int families, double noise, boolean all) {
    Random random = new Random(1);
    float[][] centers = Vectors.embeddings(families, DIMENSION, 1);
    float[][] rows = Vectors.embeddings(4000, DIMENSION, 2);
    for (int row = 0; row < rows.length; row++) {
      for (int i = 0; i < DIMENSION; i++) {
        rows[row][i] =
            (float)
                (centers[row % families][i] + 0.35 * rows[row][i] + noise * random.nextGaussian());
      }
    }

    Sketcher sketcher = Shards.fit(rows, Metric.L2, Tuning.AUTOMATIC).sketcher();

    assertThat(sketcher.coordinates() >= DIMENSION).isEqualTo(all);
  }

  @ParameterizedTest
  @CsvSource({", false", "4, false", "2, true"})
  void rowsWithManyDirectionsAreSearchedByCoarseSketchesOnlyIfThoseAreAskedFor(
      @Nullable Integer bits, boolean coarse) {
    float[][] rows = Matrices.gaussian(3000, 512, new Random(1));
    for (float[] row : rows) {
      for (int i = 0; i < row.length; i++) {
        row[i] /= (float) Math.pow(1 + i, 0.4);
      }
    }
    Tuning tuning = new Tuning(null, bits, null, null, null, null, null, null, null);

    Settings settings = Shards.fit(rows, Metric.L2, tuning).settings();

    assertThat(settings.coordinates()).isEqualTo(512);
    assertThat(settings.coarse()).isEqualTo(coarse);
  }

  @ParameterizedTest
  @CsvSource({"128, 2, 256 bytes or more", ", 3, '2, 4 or 8'"})
  void bitsThatNoSketchHasAreRefused(@Nullable Integer bytes, int bits, String cause) {
    Tuning tuning = new Tuning(bytes, bits, null, null, null, null, null, null, null);

    assertThatThrownBy(tuning::check).hasMessageContaining(cause);
  }
}
