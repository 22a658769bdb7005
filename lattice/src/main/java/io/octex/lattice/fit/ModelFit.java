package io.octex.lattice.fit;

import static io.octex.lattice.model.Copies.INPUTS;
import static io.octex.lattice.model.Copies.OUTPUTS;

import io.octex.lattice.data.Metric;
import io.octex.lattice.model.Copies;
import io.octex.lattice.model.E8;
import io.octex.lattice.model.ElementType;
import io.octex.lattice.model.Lengths;
import io.octex.lattice.model.Matrices;
import io.octex.lattice.model.Model;
import io.octex.lattice.model.Settings;
import io.octex.lattice.model.Sketcher;
import io.octex.lattice.model.VectorFormat;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Fits an index's model to a sample. The same sample gives the same model on every host. */
public final class ModelFit {
  /** Entries of such a map are rarely above one half, so this uses a signed byte's range. */
  private static final int WEIGHT_SCALE = 256;

  /** A floor of one sketch step on the deviation keeps every scaled coordinate within an int. */
  private static final double MIN_DEVIATION = WEIGHT_SCALE;

  private static final long SEED = 8;

  /** Enough sketches to know each coordinate's spread. */
  private static final int SPREAD_ROWS = 4096;

  private ModelFit() {}

  /**
   * Fits a model.
   *
   * @param float32 whether full vectors are stored so whatever the data
   * @param inAllRows searches all rows for a tight family; asked only if float16 suits the sample
   * @param layout may replace the settings that suit the data by {@link Tuning#compact} ones
   */
  public static Model fit(
      Sample sample,
      Metric metric,
      Tuning tuning,
      boolean float32,
      Predicate<TightFamilies> inAllRows,
      BiFunction<Settings, ElementType, Settings> layout) {
    VectorFormat format = FormatChoice.choose(sample, metric, float32, inAllRows);
    float[][] prepared = FormatChoice.prepare(sample, format);
    Inliers inliers = Inliers.of(metric == Metric.IP ? directions(prepared) : prepared);
    SketchFit sketchFit = new SketchFit(inliers, sample.distinctVectors());
    Sketcher sketcher = sketchFit.choose(tuning.shapes(format.dimension()));
    SketchShape shape = new SketchShape(sketcher.width(), sketcher.bits());
    Settings settings =
        layout.apply(
            tuning.resolve(shape, sketchFit.nearness(), sample.distinctVectors()), format.type());
    if (settings.sketchBytes() != shape.bytes()) {
      sketcher =
          sketchFit.choose(List.of(new SketchShape(settings.sketchBytes(), settings.sketchBits())));
    }
    List<byte[]> sketches =
        List.of(
            sketcher.sketch(
                Arrays.stream(inliers.vectors()).limit(SPREAD_ROWS).toArray(float[][]::new)));
    return new Model(
        settings,
        format,
        metric == Metric.IP ? sketchFit.keepingLengths(sketcher) : sketcher,
        drawCopies(settings, sketches, new Random(SEED)));
  }

  private static float[][] directions(float[][] vectors) {
    for (float[] vector : vectors) {
      float factor = Lengths.inverse(vector);
      for (int i = 0; i < vector.length; i++) {
        vector[i] *= factor;
      }
    }
    return vectors;
  }

  /** Draws each copy's orthonormal map and shift, and scales its spacings to the data. */
  private static Copies drawCopies(Settings settings, List<byte[]> sketches, Random random) {
    double[] variances = variances(sketches);
    int spacings = settings.spacings().size();
    byte[] matrices = new byte[settings.copies() * OUTPUTS * INPUTS];
    int[] shifts = new int[settings.copies() * OUTPUTS];
    int[] multipliers = new int[settings.copies() * spacings];
    for (int copy = 0; copy < settings.copies(); copy++) {
      float[][] map = Matrices.orthonormalize(Matrices.gaussian(INPUTS, OUTPUTS, random));
      double deviations = 0;
      for (int j = 0; j < OUTPUTS; j++) {
        double variance = 0;
        for (int i = 0; i < INPUTS; i++) {
          int weight = Math.max(-127, Math.min(127, Math.round(WEIGHT_SCALE * map[i][j])));
          matrices[(copy * OUTPUTS + j) * INPUTS + i] = (byte) weight;
          variance += variances[i] * weight * weight;
        }
        deviations += Math.sqrt(variance);
        // E8 repeats every two units along each axis, so this is uniform over a cell.
        shifts[copy * OUTPUTS + j] = random.nextInt(2 * E8.ONE);
      }
      double deviation = Math.max(MIN_DEVIATION, deviations / OUTPUTS);
      for (int spacing = 0; spacing < spacings; spacing++) {
        double factor = E8.ONE / (deviation * settings.spacings().get(spacing));
        multipliers[copy * spacings + spacing] =
            (int) Math.round(Math.scalb(factor, Copies.MULTIPLIER_BITS));
      }
    }
    return new Copies(matrices, shifts, multipliers);
  }

  private static double[] variances(List<byte[]> sketches) {
    double[] variances = new double[INPUTS];
    for (int i = 0; i < INPUTS; i++) {
      double sum = 0;
      double squares = 0;
      for (byte[] sketch : sketches) {
        double value = Byte.toUnsignedInt(sketch[i]);
        sum += value;
        squares += value * value;
      }
      variances[i] = Math.max(0, squares - sum * sum / sketches.size()) / sketches.size();
    }
    return variances;
  }
}
