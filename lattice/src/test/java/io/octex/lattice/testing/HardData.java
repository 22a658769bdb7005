package io.octex.lattice.testing;

import io.octex.lattice.data.Metric;
import io.octex.lattice.model.Matrices;
import java.util.Arrays;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Kinds of data that ruin recall when an index is careless. Each makes its rows, and queries like
 * them that no build sees, from embeddings.
 */
public enum HardData {
  ONE_LONG_ROW(Metric.L2, Need.INDEX, rows -> scaled(rows, row -> row == 0 ? 100 : 1)),
  A_FEW_HUGE_ROWS(Metric.L2, Need.INDEX, rows -> scaled(rows, row -> row % 1000 == 0 ? 1e12 : 1)),
  A_HUNDRED_TWINS_OF_MANY_ROWS(
      Metric.L2,
      Need.INDEX,
      rows -> replaced(rows, (row, vector) -> row % 2 == 0 ? rows[row / 200 * 200] : vector)),
  A_THIRD_IDENTICAL(
      Metric.L2,
      Need.INDEX,
      rows -> replaced(rows, (row, vector) -> row % 3 == 0 ? rows[0] : vector)),
  VERY_LARGE(Metric.L2, Need.INDEX, rows -> scaled(rows, row -> 1e30)),
  VERY_SMALL(Metric.L2, Need.INDEX, rows -> scaled(rows, row -> 1e-30)),
  FAR_FROM_ZERO(Metric.L2, Need.INDEX, rows -> Vectors.map(rows, x -> x + 1e5)),
  FAR_FROM_ZERO_BY_COSINE(Metric.COSINE, Need.INDEX, rows -> Vectors.map(rows, x -> x + 1e5)),
  UNEVEN_LENGTHS_BY_COSINE(
      Metric.COSINE, Need.INDEX, rows -> scaled(rows, row -> Math.pow(10, row % 41 - 20))),
  UNEVEN_LENGTHS_BY_PRODUCT(
      Metric.IP, Need.INDEX, rows -> scaled(rows, row -> 0.2 + row % 49 / 10.0)),
  HUGE_AND_ZERO_ROWS_BY_PRODUCT(
      Metric.IP,
      Need.INDEX,
      rows -> scaled(rows, row -> row % 2000 == 0 ? 1000 : row % 100 == 1 ? 0 : 1)),
  FAR_FROM_ZERO_BY_PRODUCT(Metric.IP, Need.INDEX, rows -> Vectors.map(rows, x -> x + 30)),
  CLUSTERS_IN_ORDER(Metric.L2, Need.INDEX, rows -> clustered(rows, 20, 0.3)),
  TIGHT_CLUSTERS(Metric.L2, Need.INDEX, rows -> clustered(rows, 200, 0.01)),
  NEAR_COPIES(Metric.L2, Need.INDEX, rows -> clustered(rows, rows.length / 100, 1e-4)),
  A_FEW_HUGE_TIGHT_CLUSTERS(Metric.L2, Need.INDEX, rows -> clustered(rows, 16, 0.001)),
  NO_STRUCTURE(Metric.L2, Need.RECALL, rows -> Matrices.gaussian(rows.length, 100, new Random(3))),
  ONE_DIMENSION(
      Metric.L2, Need.INDEX, rows -> replaced(rows, (row, vector) -> Arrays.copyOf(vector, 1))),
  THREE_DIMENSIONS(
      Metric.L2, Need.INDEX, rows -> replaced(rows, (row, vector) -> Arrays.copyOf(vector, 3))),
  ZEROS_AND_ONES(Metric.L2, Need.RECALL, rows -> Vectors.map(rows, x -> x > 0 ? 1 : 0));

  /** Whether the recall must come from the index, or may come from exact search. */
  public enum Need {
    INDEX,
    RECALL
  }

  private static final int DIMENSION = 97;
  private static final int QUERIES = 200;

  /** The rows to index, and the queries. */
  public record Case(float[][] base, float[][] queries) {}

  public final Metric metric;
  public final Need need;

  @SuppressWarnings("ImmutableEnumChecker") // Each is a pure function.
  private final UnaryOperator<float[][]> recipe;

  HardData(Metric metric, Need need, UnaryOperator<float[][]> recipe) {
    this.metric = metric;
    this.need = need;
    this.recipe = recipe;
  }

  public Case make(int rows) {
    float[][] all = recipe.apply(Vectors.embeddings(rows + QUERIES, DIMENSION, 1));
    int stride = all.length / QUERIES;
    Set<Integer> held =
        IntStream.range(0, QUERIES)
            .map(query -> query * stride + 2 + query % (stride - 2))
            .boxed()
            .collect(Collectors.toCollection(TreeSet::new));
    return new Case(
        IntStream.range(0, all.length)
            .filter(row -> !held.contains(row))
            .mapToObj(row -> all[row])
            .toArray(float[][]::new),
        held.stream().map(row -> all[row]).toArray(float[][]::new));
  }

  private static float[][] scaled(float[][] rows, IntToDoubleFunction factor) {
    return replaced(
        rows,
        (row, vector) ->
            Vectors.map(new float[][] {vector}, x -> x * factor.applyAsDouble(row))[0]);
  }

  /** Runs of rows, each shrunk around a center of its own. */
  private static float[][] clustered(float[][] rows, int clusters, double spread) {
    float[][] centers = Vectors.embeddings(clusters, DIMENSION, 2);
    return replaced(
        rows,
        (row, vector) -> {
          float[] moved = centers[(int) ((long) row * clusters / rows.length)].clone();
          for (int i = 0; i < moved.length; i++) {
            moved[i] += (float) (spread * vector[i]);
          }
          return moved;
        });
  }

  private static float[][] replaced(
      float[][] rows, BiFunction<Integer, float[], float[]> replacement) {
    return IntStream.range(0, rows.length)
        .mapToObj(row -> replacement.apply(row, rows[row]))
        .toArray(float[][]::new);
  }
}
