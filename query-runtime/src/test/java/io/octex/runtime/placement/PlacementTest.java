package io.octex.runtime.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.lattice.engine.VectorPlace;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlacementTest {
  private static final List<Placement.Need> SHARDS =
      Collections.nCopies(4, new Placement.Need(6, 3, 1));
  private static final List<VectorPlace> EITHER = List.of(VectorPlace.ENGINE, VectorPlace.HOST);

  @Test
  void replicatesWhereEveryGpuHasRoomForTwoVersions() throws IOException {
    assertThat(Placement.of(SHARDS, new long[] {80, 80}, EITHER, 0).replicas())
        .containsExactly(new int[] {0, 0, 0, 0}, new int[] {1, 1, 1, 1});
  }

  @Test
  void otherwiseSpreadsByFreeMemory() throws IOException {
    Placement placement = Placement.of(SHARDS, new long[] {30, 10}, EITHER, 0);
    assertThat(placement.vectors()).isEqualTo(VectorPlace.ENGINE);
    assertThat(placement.replicas())
        .singleElement()
        .satisfies(engines -> assertThat(engines).containsExactlyInAnyOrder(0, 0, 0, 1));
  }

  @Test
  void movesTheVectorsToTheHostIfThatHasRoom() throws IOException {
    assertThat(Placement.of(SHARDS, new long[] {16}, EITHER, 24).vectors())
        .isEqualTo(VectorPlace.HOST);
    assertThatThrownBy(() -> Placement.of(SHARDS, new long[] {16}, EITHER, 23))
        .hasMessageContaining("does not fit");
    assertThatThrownBy(() -> Placement.of(SHARDS, new long[] {15}, EITHER, 24))
        .hasMessageContaining("does not fit");
  }
}
