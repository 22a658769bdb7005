package io.octex.server.state;

import io.octex.lattice.data.Metric;
import io.octex.runtime.Answer;
import io.octex.runtime.SearchOptions;
import io.octex.runtime.States;
import io.octex.runtime.Status;
import io.octex.runtime.VersionInfo;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** What a server needs of its index. */
public record ServedIndex(
    Supplier<Status> status,
    BiFunction<float[][], SearchOptions, Answer> search,
    BiFunction<List<String>, SearchOptions, Answer> searchByIds,
    States states) {
  /**
   * Runs a search that any working index answers. A zero vector is within the range of every index,
   * and only cosine refuses it.
   */
  void trial() {
    VersionInfo version = status.get().version();
    float[] query = new float[version.dimension()];
    query[0] = version.metric() == Metric.COSINE ? 1 : 0;
    Answer unused = search.apply(new float[][] {query}, SearchOptions.k(1));
  }
}
