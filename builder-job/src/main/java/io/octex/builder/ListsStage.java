package io.octex.builder;

import io.octex.builder.EncodeStage.Encoded;
import io.octex.format.StoredFile;
import io.octex.format.resume.Receipt;
import io.octex.lattice.engine.Shard;
import java.io.IOException;
import java.util.List;

/** For each shard: per-copy projections, E8 fragments at every spacing, a sort, and the lists. */
final class ListsStage {
  private ListsStage() {}

  static List<StoredFile> run(ShardTasks tasks, Workspace workspace, List<Encoded> shards)
      throws IOException {
    List<Receipt> receipts =
        tasks.run(
            workspace,
            "lists",
            shards.size(),
            (engine, index) -> {
              Encoded encoded = shards.get(index);
              try (Shard shard = engine.newShard(workspace.plan().model(), encoded.rows())) {
                encoded.readSketches(workspace, shard);
                return Receipt.of(workspace.files().writeLists(encoded.shard(), shard));
              }
            });
    return receipts.stream().map(Receipt::file).toList();
  }
}
