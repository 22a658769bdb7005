package io.octex.builder.stage;

import io.octex.builder.spark.Serialized;
import io.octex.builder.spark.StageRunner;
import io.octex.format.Manifest;
import io.octex.format.PartFiles;
import io.octex.format.deletes.Deletes;
import io.octex.format.history.Version;
import io.octex.format.settle.SettleResult;
import io.octex.format.tables.BuildFiles;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.broadcast.Broadcast;

/** Counts the rows of a finished build that the stored deletes hide. */
final class DeletesStage {
  private DeletesStage() {}

  /** Counting reads every stored id, so the stage is skipped when there are no deletes. */
  static long run(StageRunner stages, BuildContext context, Version version, SettleResult upserts)
      throws IOException {
    long[] deleted =
        deletedHashes(new Deletes(version.files().storage()), version.manifest(), upserts);
    return deleted.length == 0
        ? 0
        : stages.run("deletes", () -> count(context, version.manifest(), deleted));
  }

  /**
   * The sorted 64-bit hashes of the deleted ids, which are cheaper to broadcast than long strings.
   */
  private static long[] deletedHashes(Deletes deletes, Manifest build, SettleResult upserts)
      throws IOException {
    LongStream.Builder hashes = LongStream.builder();
    for (Deletes.Delete delete : deletes.list()) {
      if (delete.appliesTo(build)) {
        Ids ids = deletes.read(delete).as(build.idType());
        IntStream.range(0, ids.size())
            .filter(
                i ->
                    !upserts
                        .overrides()
                        .getOrDefault(ids.text(i), List.of())
                        .contains(delete.name()))
            .mapToLong(ids::hash)
            .forEach(hashes);
      }
    }
    return hashes.build().sorted().toArray();
  }

  static long count(BuildContext context, Manifest build, long[] deleted) {
    Broadcast<long[]> shared = context.share(deleted);
    IdType idType = build.idType();
    List<Serialized<PartFiles>> parts =
        build.shards().stream()
            .flatMap(shard -> shard.parts().stream())
            .map(Serialized::new)
            .toList();
    return context
        .spread(parts)
        .map(part -> countIn(context.files(), part.get(), idType, shared.value()))
        .reduce(Long::sum);
  }

  private static long countIn(BuildFiles files, PartFiles part, IdType idType, long[] deleted)
      throws IOException {
    LongAdder hidden = new LongAdder();
    files.readIds(
        List.of(part),
        idType,
        block ->
            hidden.add(
                hashes(block.ids())
                    .filter(hash -> Arrays.binarySearch(deleted, hash) >= 0)
                    .count()));
    return hidden.sum();
  }

  private static LongStream hashes(Ids ids) {
    return IntStream.range(0, ids.size()).mapToLong(ids::hash);
  }
}
