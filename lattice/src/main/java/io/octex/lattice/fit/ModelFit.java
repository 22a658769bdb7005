package io.octex.lattice.fit;

import io.octex.lattice.data.Metric;
import io.octex.lattice.model.Lengths;
import io.octex.lattice.model.Model;
import io.octex.lattice.model.Settings;
import io.octex.lattice.model.Sketcher;
import io.octex.lattice.model.VectorFormat;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;

/** Fits an index's model to a sample. The same sample gives the same model on every host. */
public final class ModelFit {
  private static final long SEED = 8;

  /** Enough sketches to know each coordinate's spread. */
  private static final int SPREAD_ROWS = 4096;

  private ModelFit() {}

  /** For a caller that has only the sample, and so cannot see the rarest families. */
  public static Model fit(Sample sample, Metric metric, Tuning tuning, boolean float32) {
    return fit(sample, metric, tuning, float32, families -> false);
  }

  /**
   * @param float32 whether full vectors are stored so whatever the data
   * @param inAllRows searches all rows for a tight family; asked only if float16 suits the sample
   */
  public static Model fit(
      Sample sample,
      Metric metric,
      Tuning tuning,
      boolean float32,
      Predicate<TightFamilies> inAllRows) {
    VectorFormat format = FormatChoice.choose(sample, metric, float32, inAllRows);
    float[][] prepared = FormatChoice.prepare(sample, format);
    Inliers inliers = Inliers.of(metric == Metric.IP ? directions(prepared) : prepared);
    SketchFit sketchFit = new SketchFit(inliers, sample.distinctVectors());
    Sketcher sketcher = sketchFit.choose(tuning.shapes(format.dimension()));
    Settings settings =
        tuning.resolve(
            new SketchShape(sketcher.width(), sketcher.bits()),
            sketchFit.nearness(),
            sample.distinctVectors());
    List<byte[]> sketches =
        List.of(
            sketcher.sketch(
                Arrays.stream(inliers.vectors()).limit(SPREAD_ROWS).toArray(float[][]::new)));
    return new Model(
        settings,
        format,
        metric == Metric.IP ? sketchFit.keepingLengths(sketcher) : sketcher,
        CopiesFit.draw(settings, sketches, new Random(SEED)));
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
}
