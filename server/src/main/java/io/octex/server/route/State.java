package io.octex.server.route;

import io.octex.lattice.data.Metric;
import io.octex.runtime.Answer;

/**
 * One build of one index, with one set of upserts and deletes.
 *
 * @param name what backends call it
 * @param shards how many the build has
 */
record State(
    String name,
    String build,
    String place,
    String label,
    Metric metric,
    int dimension,
    int shards) {
  Answer.Source source(int k) {
    return new Answer.Source(build, place, label, metric, shards, k);
  }

  @Override
  public String toString() {
    return "build " + build + " at place " + place;
  }
}
