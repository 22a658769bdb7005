package io.octex.builder.stage;

import io.octex.builder.stage.EncodeStage.EncodedShard;
import io.octex.format.Manifest.ShardFiles;
import io.octex.format.StoredFile;
import io.octex.format.resume.Receipt;
import io.octex.format.tables.BuildFiles;
import io.octex.lattice.engine.Landmarks;
import io.octex.lattice.engine.NeighborPasses;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.Table;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;

/** For each shard: the self-search passes with reverse edges, the far edges and the landmarks. */
final class NeighborsStage {
  private record Listed(EncodedShard shard, StoredFile lists) implements Serializable {}

  private NeighborsStage() {}

  static List<ShardFiles> run(
      ShardTasks tasks, BuildContext context, List<EncodedShard> shards, List<StoredFile> lists)
      throws IOException {
    List<Receipt> receipts =
        tasks.run(
            context,
            "neighbors",
            IntStream.range(0, shards.size())
                .mapToObj(i -> new Listed(shards.get(i), lists.get(i)))
                .toList(),
            (engine, listed) -> {
              BuildFiles files = context.files();
              EncodedShard encoded = listed.shard();
              try (Shard shard = engine.newShard(context.plan().model(), encoded.rows())) {
                encoded.readSketches(context, shard);
                files.readLists(listed.lists(), shard);
                NeighborPasses.run(
                    shard,
                    () ->
                        Uncheck.run(
                            () -> files.readTables(encoded.parts(), Set.of(Table.VECTORS), shard)));
                return Receipt.of(
                    files.writeNeighbors(encoded.shard(), shard),
                    files.writeLandmarks(encoded.shard(), Landmarks.draw(shard)));
              }
            });

    return IntStream.range(0, shards.size())
        .mapToObj(
            i ->
                new ShardFiles(
                    shards.get(i).rows(),
                    shards.get(i).parts(),
                    lists.get(i),
                    receipts.get(i).files().get(0),
                    receipts.get(i).files().get(1)))
        .toList();
  }
}
