package io.octex.builder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.builder.BuildReport.Outcome;
import io.octex.format.deletes.Deletes;
import io.octex.format.deletes.Deletes.Delete;
import io.octex.format.history.Pruner;
import io.octex.format.history.VersionSwitch;
import io.octex.format.storage.Storage;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.testing.Vectors;
import io.octex.runtime.OctexIndex;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeletesTest {
  private static final float[] QUERY = {1, 2, 3, 4};

  @TempDir Path folder;
  private Path index;
  private Storage storage;
  private Deletes deletes;

  @BeforeEach
  void locate() throws IOException {
    index = folder.resolve("index");
    storage = Builds.storage(index);
    deletes = new Deletes(storage);
  }

  @Test
  void idsStayHiddenThroughABuildARollbackAndAPruneUntilUndone() throws IOException {
    BuildReport first = withIds(20);
    assertThat(first.stageTimes()).doesNotContainKey("deletes");
    try (OctexIndex running = Builds.open(index)) {
      Delete delete =
          deletes.add(
              Ids.of(new String[] {"d3", "d21", "d3", "absent"}), Builds.manifest(index, first));
      deletes.add(Ids.of(new String[] {"d3"}), Builds.manifest(index, first));
      assertThat(refreshedIds(running)).hasSize(19).doesNotContain("d3");

      BuildReport second = withIds(22);
      assertThat(second.outcome()).isEqualTo(Outcome.PUBLISHED);
      assertThat(second.hiddenRows()).isEqualTo(2);
      assertThat(refreshedIds(running)).hasSize(20).doesNotContain("d3", "d21");

      VersionSwitch.rollBack(storage);
      new Pruner(storage, 1).prune();
      assertThat(refreshedIds(running)).hasSize(19).doesNotContain("d3");

      deletes.undo(delete);
      assertThat(refreshedIds(running)).doesNotContain("d3");
      deletes.undo(deletes.list().get(0));
      assertThat(refreshedIds(running)).hasSize(20);
    }
  }

  @Test
  void positionsKeepEveryOtherInputFromGoingLive() throws IOException {
    BuildReport first = withPositions(1);
    Delete delete = deletes.add(Ids.positions(3, 2), Builds.manifest(index, first));
    assertThat(withPositions(1).hiddenRows()).isEqualTo(2);

    BuildReport other = withPositions(2);
    String build = other.build();
    assertThat(other.outcome()).isEqualTo(Outcome.HELD);
    assertThat(other.hiddenRows()).isZero();
    assertThat(other.reasons()).singleElement().asString().contains(delete.name(), "--clear");
    assertThatThrownBy(() -> VersionSwitch.promote(storage, build))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(delete.name());

    deletes.undo(delete);
    assertThat(VersionSwitch.promote(storage, build)).isTrue();
    Delete later = deletes.add(Ids.positions(0, 1), Builds.manifest(index, other));
    assertThatThrownBy(() -> VersionSwitch.rollBack(storage)).hasMessageContaining(later.name());
    assertThat(Builds.soundLive(index).manifest()).isEqualTo(Builds.manifest(index, other));
  }

  @Test
  void aDeleteThatLandsAsAnotherInputGoesLiveIsNotPassedOver() throws IOException {
    BuildReport first = withPositions(1);
    try (OctexIndex running = Builds.open(index)) {
      withPositions(2);
      Delete late = deletes.add(Ids.positions(3, 1), Builds.manifest(index, first));

      assertThat(refreshedIds(running)).hasSize(19).doesNotContain("3");
      assertThat(running.status().failure()).contains(late.name());
      assertThatThrownBy(() -> Builds.open(index)).hasMessageContaining(late.name());
      IndexJoiner joiner = new IndexJoiner(Builds.shared(), JoinOptions.k(1));
      assertThatThrownBy(() -> joiner.join(documents(1), index.toString()))
          .hasMessageContaining(late.name());
    }
  }

  private BuildReport withPositions(long seed) throws IOException {
    String input =
        Vectors.writeFbin(folder.resolve(seed + ".fbin"), Vectors.embeddings(20, 4, seed));
    return Builds.tiny(input, index, Builds.TINY);
  }

  private BuildReport withIds(int rows) throws IOException {
    return new IndexBuilder(Builds.shared(), Builds.TINY).build(documents(rows), index.toString());
  }

  /** Rows 3 and 21 are twins, so that a count of vectors is not one of rows. */
  private static Dataset<Row> documents(int rows) {
    return Builds.shared()
        .range(rows)
        .selectExpr(
            "concat('d', id) as id", "array(sin(id % 18), cos(id % 18), id % 18, 1) as vector");
  }

  private static List<String> refreshedIds(OctexIndex running) {
    running.refresh();
    Hits hits = running.search(QUERY, 100).hits();
    return IntStream.range(0, hits.count(0)).mapToObj(rank -> hits.idText(0, rank)).toList();
  }
}
