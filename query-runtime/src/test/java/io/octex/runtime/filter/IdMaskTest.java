package io.octex.runtime.filter;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.format.tables.IdBlock;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.util.List;
import org.junit.jupiter.api.Test;

class IdMaskTest {
  @Test
  void narrowingNeitherReadsTheEarlierListsAgainNorChangesTheEarlierMask() {
    ShardIds shard = new ShardIds(0, IdType.INT64, 4);
    shard.append(new IdBlock(0, new int[] {0, 1, 2, 3, 4}, Ids.positions(0, 4)));
    long[] deleted = {1};
    IdMask undeleted = new IdMask(List.of(shard), null, List.of(Ids.of(IdType.INT64, deleted)));
    deleted[0] = 2;

    assertThat(undeleted.narrow(Ids.positions(0, 3), List.of()).allowed(0).listed())
        .containsExactly(0, 2);
    assertThat(undeleted.narrow(null, List.of(Ids.positions(0, 1))).allowed(0).listed())
        .containsExactly(2, 3);
    assertThat(undeleted.allowed(0).listed()).containsExactly(0, 2, 3);
  }
}
