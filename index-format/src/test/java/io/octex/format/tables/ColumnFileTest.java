package io.octex.format.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.Values;
import io.octex.lattice.testing.EveryColumn;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.util.ByteArrayReadableSeekableByteChannel;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.Test;

class ColumnFileTest {
  private static final ColumnBlock ROWS = EveryColumn.rows(300, 1);
  private static final int BATCH_BYTES = 200;

  @Test
  void everyTypeComesBackInOrder() throws IOException {
    for (Column column : ROWS.columns()) {
      Values written = ROWS.values(column.name());
      List<Values> blocks = new ArrayList<>();

      ArrowValues.readFile(
          new ByteArrayInputStream(write(column, List.of(written))), column, blocks::add);

      assertThat(blocks).hasSizeGreaterThan(5);
      assertThat(blocks.stream().flatMap(block -> block.asList().stream()).toList())
          .as("%s", column)
          .isEqualTo(written.asList());
    }
  }

  @Test
  void theBytesDoNotDependOnTheBlocks() throws IOException {
    for (Column column : ROWS.columns()) {
      Values whole = ROWS.values(column.name());
      List<Values> blocks =
          List.of(
              Values.of(column.type(), whole.asList().subList(0, 7)),
              Values.of(column.type(), whole.asList().subList(7, whole.size())));

      assertThat(write(column, blocks)).isEqualTo(write(column, List.of(whole)));
    }
  }

  @Test
  void arrowsOwnReaderAcceptsEveryType() throws IOException {
    for (Column column : ROWS.columns()) {
      byte[] file = write(column, List.of(ROWS.values(column.name())));
      try (BufferAllocator allocator = new RootAllocator();
          ArrowFileReader reader =
              new ArrowFileReader(new ByteArrayReadableSeekableByteChannel(file), allocator)) {
        int rows = 0;
        while (reader.loadNextBatch()) {
          ValueVectorUtility.validate(reader.getVectorSchemaRoot());
          rows += reader.getVectorSchemaRoot().getVector(column.name()).getValueCount();
        }
        assertThat(rows).isEqualTo(300);
      }
    }
  }

  private static byte[] write(Column column, List<Values> blocks) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ArrowValues.writeFile(out, "0a", column, blocks, BATCH_BYTES);
    return out.toByteArray();
  }
}
