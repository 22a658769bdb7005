package io.octex.builder.stage;

import io.octex.lattice.model.Lengths;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Tells whether an input's vectors come from another model than the live version's. Even where most
 * rows were edited, one model keeps the other rows' vectors, apart from rounding. Where ids cannot
 * show that, one model at least puts old and new rows into the same region.
 *
 * @param live a sample of the live version's vectors, in a random order
 * @param sameIds the input's vectors for those rows' ids, by their places in {@code live}
 * @param input a sample of the input's vectors
 * @param positional whether the ids are positions, which change when rows are reordered
 */
record ModelChange(
    List<float[]> live, Map<Integer, float[]> sameIds, List<float[]> input, boolean positional) {
  /** A vector has stayed if it has moved by less than this share of the distance between rows. */
  private static final double STAYED = 0.5;

  private static final double MIN_STAYING = 0.05;

  /**
   * Among two samples of one region, half of the vectors are nearest to one of the other sample.
   */
  private static final double MIN_MINGLING = 0.1;

  /** What shows another model, if anything does. */
  Optional<String> evidence() {
    if (sameIds.size() >= PublishChecks.MIN_ROWS) {
      long stayed = stayed();
      if (stayed >= MIN_STAYING * sameIds.size()) {
        return Optional.empty();
      }
      if (!positional) {
        return Optional.of(
            String.format(
                Locale.ROOT,
                "%d of %d sampled ids have a vector far from the one in the live version",
                sameIds.size() - stayed,
                sameIds.size()));
      }
    }
    int size = Math.min(live.size(), input.size());
    if (size < PublishChecks.MIN_ROWS) {
      return Optional.empty();
    }
    List<float[]> old = live.subList(0, size);
    List<float[]> fresh = input.subList(0, size);
    return mingling(old, fresh) + mingling(fresh, old) < MIN_MINGLING * 2 * size
        ? Optional.of("its vectors lie apart from the live version's")
        : Optional.empty();
  }

  private long stayed() {
    double[] between = new double[live.size() - 1];
    Arrays.setAll(between, row -> distance(live.get(row), live.get(row + 1)));
    Arrays.sort(between);
    double near = STAYED * between[between.length / 2];
    return sameIds.entrySet().stream()
        .filter(row -> distance(live.get(row.getKey()), row.getValue()) < near)
        .count();
  }

  /**
   * How many of a sample's vectors are nearer to one of the other sample than to any of its own.
   */
  private static long mingling(List<float[]> own, List<float[]> other) {
    return IntStream.range(0, own.size())
        .parallel()
        .filter(row -> nearest(own.get(row), other, -1) <= nearest(own.get(row), own, row))
        .count();
  }

  private static double nearest(float[] vector, List<float[]> sample, int skipped) {
    return IntStream.range(0, sample.size())
        .filter(row -> row != skipped)
        .mapToDouble(row -> distance(vector, sample.get(row)))
        .min()
        .orElseThrow();
  }

  private static double distance(float[] left, float[] right) {
    float[] difference = new float[left.length];
    for (int i = 0; i < left.length; i++) {
      difference[i] = left[i] - right[i];
    }
    return Lengths.of(difference, 0, difference.length);
  }
}
