package io.octex.files.formats.arrow;

import static io.octex.files.TestFiles.HADOOP;
import static io.octex.files.TestFiles.assertNumbered;
import static io.octex.files.TestFiles.assertRefused;
import static io.octex.files.TestFiles.fixture;
import static io.octex.files.TestFiles.open;
import static io.octex.files.TestFiles.read;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.flatbuffers.FlatBufferBuilder;
import io.octex.files.TestFiles;
import io.octex.files.VectorFiles;
import io.octex.files.VectorInput;
import io.octex.files.column.Columns;
import io.octex.lattice.data.IdType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArrowFormatTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "uint32, INT64, 4294967295",
    "uint64, UINT64, 18446744073709551615",
    "int64, INT64, -9223372036854775808",
    "decimal, UINT64, 18446744073709551615",
    "large, STRING, naïve",
    "view, STRING, longer than twelve bytes",
    "dictionary, STRING, b",
    "uuid, STRING, f0112233-4455-6677-8899-aabbccddeeff"
  })
  void keepsIdsExactly(String column, IdType type, String expected) throws IOException {
    VectorInput input =
        VectorFiles.open(fixture("ids.arrow").toString(), new Columns(column, null), HADOOP);
    assertThat(input.idType()).isEqualTo(type);
    assertThat(read(input).ids()).containsExactly(expected);
  }

  @Test
  void reportsBadRowsAndKeepsTheOthersAligned() throws IOException {
    TestFiles.Rows rows = read(fixture("bad-rows.arrow"));
    assertThat(rows.ids()).containsExactly("a", "b");
    assertThat(rows.values()).containsExactly(1, 2, 3, 4);
    assertThat(rows.faults())
        .containsExactly(
            "id short: the vector has length 1, not 2",
            "id none: the vector is null",
            "id hole: the vector holds null at position 1",
            "row 4: the id is null",
            "id huge: the vector holds 1.0E300, which is too large for float32");
  }

  @Test
  void cutsALargeStreamBetweenBatches() throws IOException {
    Path file = folder.resolve("large.arrow");
    try (RootAllocator memory = new RootAllocator();
        FixedSizeListVector lists = FixedSizeListVector.empty("v", 1000, memory)) {
      Float8Vector values =
          lists
              .<Float8Vector>addOrGetVector(FieldType.nullable(MinorType.FLOAT8.getType()))
              .getVector();
      VectorSchemaRoot batch = VectorSchemaRoot.of(lists);
      try (var writer = new ArrowStreamWriter(batch, null, Files.newOutputStream(file))) {
        for (int first = 0; first < 5000; first += 500) {
          for (int i = 0; i < 500 * 1000; i++) {
            int row = i / 1000;
            lists.setNotNull(row);
            values.setSafe(i, first + row);
          }
          batch.setRowCount(500);
          writer.writeBatch();
        }
      }
    }
    assertNumbered(open(file), 5000);
  }

  @Test
  void refusesTwoStreamsInOneFile() throws IOException {
    Path file = Files.copy(fixture("same/stream.arrow"), folder.resolve("twice.arrow"));
    Files.write(file, Files.readAllBytes(file), StandardOpenOption.APPEND);
    assertRefused(() -> open(file), "twice.arrow", "the stream ends at byte");
  }

  @Test
  void refusesBigEndianValues() throws IOException {
    FlatBufferBuilder builder = new FlatBufferBuilder();
    Schema.startSchema(builder);
    Schema.addEndianness(builder, Endianness.Big);
    int schema = Schema.endSchema(builder);
    Path file = folder.resolve("big.arrows");
    try (WriteChannel out = new WriteChannel(Channels.newChannel(Files.newOutputStream(file)))) {
      ByteBuffer message =
          MessageSerializer.serializeMessage(
              builder, MessageHeader.Schema, schema, 0, IpcOption.DEFAULT);
      MessageSerializer.writeMessageBuffer(out, message.remaining(), message, IpcOption.DEFAULT);
      ArrowStreamWriter.writeEndOfStream(out, IpcOption.DEFAULT);
    }

    assertRefused(() -> open(file), "big.arrows", "big-endian");
  }
}
