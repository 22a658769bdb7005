package io.octex.format;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.column.Column;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Metric;
import io.octex.lattice.model.ElementType;
import io.octex.lattice.model.Settings;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes all that one build made. It holds nothing that differs between two runs on the same
 * input. {@code ManifestJson} says how it is stored.
 *
 * @param label the user's name for the vectors' space, such as the embedding model; may be empty
 * @param rows the input's rows, twins included
 * @param skippedRows the input's bad rows, which are not among {@code rows}
 * @param positionalIds whether the ids are row positions, because the input had no id column
 * @param inputDigest of the ids, vectors and columns of the input, in hexadecimal digits
 * @param columns what is stored with each id
 */
public record Manifest(
    int format,
    String build,
    String label,
    long rows,
    long skippedRows,
    int dimension,
    Metric metric,
    IdType idType,
    boolean positionalIds,
    String inputDigest,
    ElementType elementType,
    Settings settings,
    double targetRecall,
    Calibration calibration,
    StoredFile model,
    List<ShardFiles> shards,
    List<Column> columns) {

  /** The format version that this release writes. */
  public static final int FORMAT = 3;

  /**
   * The format of the files that are added beside a finished build, such as upserts. It is the
   * oldest that describes them, so that servers of that release can go on reading them.
   */
  public static final int ADDED_FORMAT = 2;

  /**
   * One shard's files.
   *
   * @param rows its distinct vectors
   * @param landmarks null in formats 1 and 2
   */
  public record ShardFiles(
      int rows,
      List<PartFiles> parts,
      StoredFile lists,
      StoredFile neighbors,
      @Nullable StoredFile landmarks)
      implements Serializable {}

  public Manifest withCalibration(Calibration other) {
    return new Manifest(
        format,
        build,
        label,
        rows,
        skippedRows,
        dimension,
        metric,
        idType,
        positionalIds,
        inputDigest,
        elementType,
        settings,
        targetRecall,
        other,
        model,
        shards,
        columns);
  }

  /** Whether no walk gave the target recall to the queries that it was calibrated with. */
  public boolean searchesExactly() {
    return targetRecall == 1 || calibration.isExactAt(targetRecall);
  }

  public long distinctVectors() {
    return shards.stream().mapToLong(ShardFiles::rows).sum();
  }

  /** Every Arrow file of the build. */
  public List<StoredFile> files() {
    Stream<StoredFile> shardFiles =
        shards.stream()
            .flatMap(
                s ->
                    Stream.concat(
                        s.parts().stream().flatMap(part -> part.files().stream()),
                        Stream.of(s.lists(), s.neighbors(), s.landmarks())
                            .filter(Objects::nonNull)));
    return Stream.concat(Stream.of(model), shardFiles).toList();
  }

  /** The stored size of one column. */
  public long bytes(Column column) {
    return shards.stream()
        .flatMap(shard -> shard.parts().stream())
        .mapToLong(part -> part.column(column.name()).bytes())
        .sum();
  }

  public long bytes() {
    return files().stream().mapToLong(StoredFile::bytes).sum();
  }
}
