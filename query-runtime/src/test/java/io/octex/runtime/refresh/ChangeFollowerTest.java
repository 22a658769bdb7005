package io.octex.runtime.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.format.Manifest;
import io.octex.format.deletes.Deletes;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.engine.VectorPlace;
import io.octex.lattice.testing.Vectors;
import io.octex.runtime.IndexUpdater;
import io.octex.runtime.Indexes;
import io.octex.runtime.Upsert;
import io.octex.runtime.placement.LoadOptions;
import io.octex.runtime.segment.Segments;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangeFollowerTest {
  private static final float[][] ROWS = Vectors.embeddings(20, 8, 1);
  private static final Duration LONG = Duration.ofDays(1);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aHeldStateLosesDeletedRowsAtOnceAndReplacedOnesWhenItIsOverdue(
      boolean overdue, @TempDir Path folder) throws IOException {
    Indexes indexes = new Indexes(folder);
    Manifest build = indexes.store("0a", ROWS, 0, 1);
    indexes.promote("0a");
    LoadOptions options =
        new LoadOptions(
            false, 1, List.of(), Long.MAX_VALUE, List.of(VectorPlace.ENGINE), 0, 1, null);
    try (LiveIndex live = LiveIndex.open(indexes.storage(), null, null, options, false)) {
      Snapshots snapshots = new Snapshots(live.peek());
      String held = snapshots.current().state();
      snapshots.hold("0a", held, LONG);
      new IndexUpdater(folder.toString())
          .upsert(Upsert.EMPTY.withDeletes(1).withLabel(build.label()));
      new Deletes(indexes.storage()).add(Ids.of(IdType.INT64, new long[] {2}), build);

      new ChangeFollower(indexes.storage(), snapshots, overdue ? Duration.ZERO : LONG).refresh();

      Segments rows = snapshots.find(held).orElseThrow().corpus().rows();
      assertThat(Stream.of(0L, 1L, 2L))
          .map(id -> rows.find(id).isPresent())
          .containsExactly(true, !overdue, false);
    }
  }
}
