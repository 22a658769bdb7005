package io.octex.runtime;

import io.octex.format.Manifest;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.column.Column;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Metric;
import java.util.List;

/**
 * What a version of an index holds.
 *
 * @param build the id of the build that made it
 * @param label the user's name for the vectors' space, such as the embedding model; may be empty
 * @param rows its ids in all shards, deleted ones included
 * @param targetRecall the recall of a search that names none
 * @param shards how many it has, loaded here or not
 * @param calibratedOnQueries whether its efforts were measured with real queries
 * @param columns what is stored with each id
 */
public record VersionInfo(
    String build,
    String label,
    long rows,
    int dimension,
    Metric metric,
    IdType idType,
    double targetRecall,
    int shards,
    boolean calibratedOnQueries,
    List<Column> columns) {
  static VersionInfo of(Manifest manifest) {
    return new VersionInfo(
        manifest.build(),
        manifest.label(),
        manifest.rows(),
        manifest.dimension(),
        manifest.metric(),
        manifest.idType(),
        manifest.targetRecall(),
        manifest.shards().size(),
        manifest.calibration().source() == Calibration.Source.QUERIES,
        manifest.columns());
  }
}
