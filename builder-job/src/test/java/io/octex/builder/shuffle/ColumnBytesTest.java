package io.octex.builder.shuffle;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.Values;
import io.octex.lattice.testing.EveryColumn;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class ColumnBytesTest {
  @Test
  void everyTypeComesBackAndFitsItsLimit() {
    for (Values edges : EveryColumn.edges()) {
      ColumnBlock sent = new ColumnBlock(List.of(new Column("c", edges.type())), List.of(edges));
      ColumnBlock received = new ColumnBlock(sent.columns());

      for (int row = 0; row < edges.size(); row++) {
        ByteBuffer bytes = ByteBuffer.allocate(ColumnBytes.limit(sent, row));
        ColumnBytes.write(sent, row, bytes);
        ColumnBytes.read(bytes.flip(), received);
        assertThat(bytes.remaining()).isZero();
      }

      assertThat(received.values(0).asList()).isEqualTo(edges.asList());
    }
  }
}
