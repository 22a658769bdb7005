package io.octex.builder;

import io.octex.files.Split;
import io.octex.files.VectorInput;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Limits;
import io.octex.lattice.fit.ModelFit;
import io.octex.lattice.model.ElementType;
import io.octex.lattice.model.Model;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** Says what an index will take before it is built. It needs no Spark. */
public final class Planner {
  private static final long MAX_ROWS = 1L << 40;

  private Planner() {}

  /** Reads all of the input on this host's cores and fits the model, as a build would. */
  public static Capacity plan(VectorInput input, BuildOptions options, Configuration hadoop) {
    int threads = Math.min(input.splits().size(), Runtime.getRuntime().availableProcessors());
    Survey survey =
        IntStream.range(0, threads)
            .parallel()
            .mapToObj(thread -> survey(input, thread, threads, options, hadoop))
            .reduce(Survey::merge)
            .orElseThrow()
            .orRefuse();
    return capacity(
        survey,
        ModelFit.fit(survey.sample(), options.metric(), options.tuning(), options.float32()),
        options);
  }

  /** Without data to fit, it assumes distinct vectors, integer ids and a usual sketch width. */
  public static Capacity plan(long rows, int dimension, ElementType type, BuildOptions options) {
    InvalidInputException.checkRange("rows", rows, 1, MAX_ROWS);
    InvalidInputException.checkRange("the dimension", dimension, 1, Limits.MAX_DIMENSION);
    return Capacity.of(
        new Capacity.Rows(rows, rows, rows * Long.BYTES, 0),
        options.tuning().assume(dimension, rows),
        dimension,
        options.float32() ? ElementType.FLOAT32 : type,
        options);
  }

  static Capacity capacity(Survey survey, Model model, BuildOptions options) {
    return Capacity.of(
        survey.counts(), model.settings(), model.dimension(), model.format().type(), options);
  }

  private static Survey survey(
      VectorInput input, int first, int step, BuildOptions options, Configuration hadoop) {
    Survey survey = new Survey(input.dimension(), options.metric(), options.maxBadRows());
    for (int number = first; number < input.splits().size(); number += step) {
      Split split = input.splits().get(number);
      try (Split.Reader reader = split.open(hadoop)) {
        survey.scan(number, Block.readAll(split.file(), reader));
      } catch (IOException e) {
        throw new UncheckedIOException(e.getMessage(), e);
      }
    }
    return survey;
  }
}
