package io.octex.format.view;

import io.octex.lattice.column.Rows;
import io.octex.lattice.data.Hashes;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * What turns the rows that one state of a build shows into those of a later one. All ids are of the
 * build's type.
 *
 * @param hidden the ids whose rows go, be they built or upserted
 * @param restored the ids whose built rows come back
 * @param upserted the ids that get a row
 * @param rows gives those rows, with the build's columns
 * @param place that of the later state
 * @param pending that of the later state
 */
public record Delta(
    Ids hidden, Ids restored, Ids upserted, RowSource rows, Place place, Pending pending)
    implements Serializable {
  /** Hands over rows a few at a time. */
  public interface RowSource extends Serializable {
    void forEach(Consumer<Rows> use) throws IOException;
  }

  /** The shard that answers for an upserted row, so that exactly one shard group has it. */
  public static int shardOf(Ids ids, int index, int shards) {
    return Hashes.bucket(ids.hash(index), shards);
  }

  public boolean isEmpty() {
    return hidden.size() + restored.size() + upserted.size() == 0;
  }

  /**
   * With its rows read now. Only such a delta outlives a merge of the log, or can be serialized.
   */
  public Delta inMemory() throws IOException {
    List<Rows> all = new ArrayList<>();
    rows.forEach(all::add);
    return new Delta(hidden, restored, upserted, use -> all.forEach(use), place, pending);
  }
}
