package io.octex.lattice.fit;

import io.octex.lattice.model.Lengths;
import io.octex.lattice.model.Matrices;
import io.octex.lattice.model.Sketcher;
import io.octex.lattice.simd.Arithmetic;
import io.octex.lattice.simd.RowTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Fits the sketch: its directions, and the narrowest shape that ranks neighbors well. */
final class SketchFit {
  /** Most data needs no more directions than this, and finding more takes much longer. */
  private static final int FEW_DIRECTIONS = 256;

  /** A shape ranks well if its best SHORTLIST hold this share of the true NEIGHBORS. */
  private static final double WELL = 0.998;

  private static final double NEARLY_ALL = 0.99;
  private static final int NEIGHBORS = 10;
  private static final int SHORTLIST = 32;

  /** Rows crowd if a quarter have all their neighbors within this share of the usual distance. */
  private static final double CROWDED = 0.45;

  /** A sketcher over the coordinates along {@code directions}, and how well it ranks. */
  private record Attempt(float[][] directions, Sketcher sketcher, double recall) {}

  private final Inliers inliers;
  private final float[][] centered;
  private final List<Neighborhood> neighborhoods;
  private final PrincipalDirections analysis;
  private float[][] directions = {};
  private float[][] principal = {};

  SketchFit(Inliers inliers, long rows) {
    this.inliers = inliers;
    centered = standardize(inliers);
    neighborhoods = Neighborhood.of(centered, rows);
    analysis = new PrincipalDirections(centered);
  }

  /** Tries the shapes, which come by rising width, and stops at the first that ranks well. */
  Sketcher choose(List<SketchShape> shapes) {
    List<Attempt> attempts = new ArrayList<>();
    Attempt best = null;
    for (SketchShape shape : shapes) {
      if (best != null
          && (best.recall() >= WELL
              || (shape.bytes() > best.sketcher().width()
                  && shape.bytes() >= 2 * centered[0].length))) {
        break;
      }
      Attempt attempt = attempt(shape, false);
      attempts.add(attempt);

      best = best == null || attempt.recall() > best.recall() ? attempt : best;
    }
    double top = Objects.requireNonNull(best).recall();
    // If none ranks well, more bytes are not worth a slight gain.
    Attempt narrowest =
        top >= WELL
            ? best
            : attempts.stream()
                .filter(each -> each.recall() >= NEARLY_ALL * top)
                .findFirst()
                .orElseThrow();
    return inIndexSpace(forFamilies(narrowest, shapes).orElse(narrowest));
  }

  /**
   * A family that is too large to rerank is put in order by its sketches alone, and for queries
   * from outside it, which may point where the rows hardly vary. The rows cannot show that need. So
   * where they crowd, a sketch keeps every direction if twice the bytes can, and leaves such
   * queries room.
   */
  private Optional<Attempt> forFamilies(Attempt narrowest, List<SketchShape> shapes) {
    int dimension = centered[0].length;
    if (!rowsCrowd()
        || squares(principal, narrowest.sketcher().coordinates())
            > NEARLY_ALL * squares(centered, dimension)) {
      return Optional.empty();
    }
    return shapes.stream()
        .filter(shape -> shape.coordinates() >= dimension)
        .filter(shape -> shape.bytes() <= 2 * narrowest.sketcher().width())
        .map(shape -> attempt(shape, true))
        .filter(wider -> wider.recall() >= NEARLY_ALL * narrowest.recall())
        .findFirst();
  }

  /** Whether many rows lie in large families. */
  private boolean rowsCrowd() {
    double[] extents = neighborhoods.stream().mapToDouble(Neighborhood::extent).toArray();
    return extents.length > 0
        && Inliers.quantile(extents, 0.25) <= CROWDED * Math.sqrt(2 * centered[0].length);
  }

  /** The sum of the squares of the rows' first values. */
  private static double squares(float[][] rows, int values) {
    return Arrays.stream(rows)
        .mapToDouble(row -> Lengths.of(row, 0, Math.min(values, row.length)))
        .map(length -> length * length)
        .sum();
  }

  /**
   * Adapts a sketcher of unit vectors to inner product. Their squared distance is 2 - 2 cos, which
   * a sketch scales, shortens by what it leaves out, and lengthens by its rounding.
   */
  Sketcher keepingLengths(Sketcher sketcher) {
    double sketchSquares = 0;
    double squaredScale = 0;
    for (float[] weights : sketcher.basis()) {
      for (float weight : weights) {
        squaredScale += (double) weight * weight;
      }
    }
    squaredScale /= Math.min(sketcher.coordinates(), centered[0].length);
    double trueSquares = 0;
    for (Neighborhood neighborhood : neighborhoods) {
      float[] probe = inliers.vectors()[neighborhood.probe()];
      float[] neighbor = neighborhood.shrunk(inliers.vectors(), 0);
      sketchSquares += sketchDistances(sketcher, probe, neighbor)[0];
      trueSquares += StrictMath.pow(Inliers.distance(probe, neighbor), 2);
    }
    double bias = (sketchSquares - squaredScale * trueSquares) / Math.max(1, neighborhoods.size());
    float rightAngle = (float) Math.max(1, 2 * squaredScale + bias);
    return new Sketcher(
        sketcher.mean(), sketcher.basis(), sketcher.offsets(), sketcher.bits(), rightAngle);
  }

  /** How far a dense region's neighborhoods reach, as a share of how far the data does. */
  double nearness() {
    double[] radii =
        neighborhoods.stream().mapToDouble(each -> each.radius() * each.shrink()).toArray();
    return radii.length == 0 ? 1 : Inliers.quantile(radii, 0.25) / Math.sqrt(centered[0].length);
  }

  private Attempt attempt(SketchShape shape, boolean roomy) {
    if (directions.length < Math.min(shape.coordinates(), centered[0].length)) {
      directions = analysis.leading(Math.max(FEW_DIRECTIONS, shape.coordinates()));
      principal = Matrices.multiply(centered, Matrices.transpose(directions));
    }
    Sketcher sketcher = shape.over(principal, roomy);
    long wanted =
        neighborhoods.stream().mapToInt(each -> Math.min(NEIGHBORS, each.neighbors().length)).sum();
    long found =
        neighborhoods.parallelStream().mapToLong(each -> shortlisted(sketcher, each)).sum();
    return new Attempt(directions, sketcher, wanted == 0 ? 1 : (double) found / wanted);
  }

  /** How many true neighbors the sketch puts on the shortlist. A tie counts against them. */
  private long shortlisted(Sketcher sketcher, Neighborhood neighborhood) {
    int[] distances =
        sketchDistances(
            sketcher,
            principal[neighborhood.probe()],
            IntStream.range(0, neighborhood.neighbors().length)
                .mapToObj(rank -> neighborhood.shrunk(principal, rank))
                .toArray(float[][]::new));
    int bar =
        Arrays.stream(distances).sorted().skip(SHORTLIST).findFirst().orElse(Integer.MAX_VALUE);
    return Arrays.stream(distances).limit(NEIGHBORS).filter(distance -> distance < bar).count();
  }

  private static int[] sketchDistances(Sketcher sketcher, float[] query, float[]... rows) {
    Arithmetic.Scorer scorer = sketcher.scorer();
    scorer.load(sketcher.sketch(query));
    byte[][] coordinates = sketcher.sketch(rows);
    RowTable stored = new RowTable(rows.length, sketcher.width());
    for (int row = 0; row < rows.length; row++) {
      sketcher.pack(coordinates[row], stored.chunk(row), stored.offset(row));
    }
    return scorer.sketchDistances(stored, IntStream.range(0, rows.length).toArray());
  }

  private Sketcher inIndexSpace(Attempt attempt) {
    Sketcher sketcher = attempt.sketcher();
    float[][] basis = Matrices.multiply(Matrices.transpose(attempt.directions()), sketcher.basis());
    for (float[] weights : basis) {
      for (int j = 0; j < weights.length; j++) {
        weights[j] = (float) (weights[j] / inliers.deviation());
      }
    }
    return new Sketcher(inliers.mean(), basis, sketcher.offsets(), sketcher.bits(), 0);
  }

  /** The inliers about their mean, in units of their deviation. */
  private static float[][] standardize(Inliers inliers) {
    return Arrays.stream(inliers.vectors())
        .parallel()
        .map(
            vector -> {
              float[] centered = new float[vector.length];
              for (int i = 0; i < centered.length; i++) {
                centered[i] = (float) ((vector[i] - inliers.mean()[i]) / inliers.deviation());
              }
              return centered;
            })
        .toArray(float[][]::new);
  }
}
