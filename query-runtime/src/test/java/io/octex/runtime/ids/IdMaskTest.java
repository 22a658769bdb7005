package io.octex.runtime.ids;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.format.tables.IdBlock;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.util.List;
import org.junit.jupiter.api.Test;

class IdMaskTest {
  @Test
  void aChangeCopiesOnlyTheBitsThatItTouches() {
    ShardIds shard = new ShardIds(0, IdType.INT64, 4);
    shard.append(new IdBlock(0, new int[] {0, 1, 2, 3, 4}, Ids.positions(0, 4)));
    ShardIds other = new ShardIds(1, IdType.INT64, 1);
    other.append(new IdBlock(0, new int[] {0, 1}, Ids.positions(9, 1)));
    IdMask undeleted = new IdMask(List.of(shard, other)).without(Ids.positions(1, 1));

    assertThat(undeleted.only(Ids.positions(0, 3)).allowed(0).listed()).containsExactly(0, 2);
    assertThat(undeleted.without(Ids.positions(0, 1)).allowed(0).listed()).containsExactly(2, 3);
    assertThat(undeleted.without(Ids.positions(9, 1)).allowed(0)).isSameAs(undeleted.allowed(0));
    assertThat(undeleted.with(Ids.positions(1, 1), true, 1).allowed(0)).isNull();
    assertThat(undeleted.allowed(0).listed()).containsExactly(0, 2, 3);
  }
}
