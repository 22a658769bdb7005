package io.octex.builder.plan;

import io.octex.builder.input.Input;
import io.octex.format.tables.BuildFiles;
import io.octex.lattice.column.Column;
import io.octex.lattice.data.Hashes;
import io.octex.lattice.data.IdType;
import io.octex.lattice.model.Model;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * What a build is going to write. It follows from the input's contents and the options alone, never
 * from the cluster.
 *
 * @param build the build's id, a digest of all that decides its bytes
 * @param digest of the input's good rows
 */
public record Plan(
    String build,
    Model model,
    IdType idType,
    boolean positionalIds,
    List<Column> columns,
    long digest,
    Capacity capacity)
    implements Serializable {

  /**
   * Raise this whenever the same input and options come to give other bytes. BuiltBytesTest fails
   * until you do.
   */
  static final int BUILDER_VERSION = 7;

  public static Plan of(
      Input input, InputSummary summary, Planner.Fit fit, BuildRequest request, long queriesDigest)
      throws IOException {
    Model model = fit.model();
    Capacity capacity = fit.capacity();
    List<Object> identity =
        List.of(
            BUILDER_VERSION,
            summary.rows(),
            summary.digest(),
            summary.badRows().stream().map(bad -> bad.row() + bad.cause()).sorted().toList(),
            input.idType(),
            input.positional(),
            request.sizing().metric(),
            BuildFiles.checksum(model),
            model.settings(),
            capacity.shards(),
            capacity.shardParts(),
            request.targetRecall(),
            request.queries() != null,
            queriesDigest,
            model.format().type(),
            request.label());
    return new Plan(
        DigestUtils.sha256Hex(
                identity
                    + input.valueColumns().stream()
                        .map(column -> "\n" + column)
                        .collect(Collectors.joining()))
            .substring(0, 16),
        model,
        input.idType(),
        input.positional(),
        input.valueColumns(),
        summary.digest(),
        capacity);
  }

  public int parts() {
    return capacity.parts();
  }

  /**
   * The part for a hash. Parts are ranges of hashes, so a shard's rows are sorted by hash across
   * all its parts.
   */
  public int partOf(long hash) {
    return Hashes.bucket(hash, parts());
  }

  /** A shard is a run of parts. */
  public int shardOf(int part) {
    return part / capacity.shardParts();
  }
}
