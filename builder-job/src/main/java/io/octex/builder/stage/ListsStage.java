package io.octex.builder.stage;

import io.octex.builder.stage.EncodeStage.EncodedShard;
import io.octex.format.StoredFile;
import io.octex.format.resume.Receipt;
import io.octex.lattice.engine.Shard;
import java.io.IOException;
import java.util.List;

/** For each shard: per-copy projections, E8 fragments at every spacing, a sort, and the lists. */
final class ListsStage {
  private ListsStage() {}

  static List<StoredFile> run(ShardTasks tasks, BuildContext context, List<EncodedShard> shards)
      throws IOException {
    List<Receipt> receipts =
        tasks.run(
            context,
            "lists",
            shards,
            (engine, encoded) -> {
              try (Shard shard = engine.newShard(context.plan().model(), encoded.rows())) {
                encoded.readSketches(context, shard);
                return Receipt.of(context.files().writeLists(encoded.shard(), shard));
              }
            });
    return receipts.stream().map(Receipt::file).toList();
  }
}
