package io.octex.files.formats.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.bitpacking.ByteBitPackingValuesWriter;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetRunsTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void readsTheLevelsThatTheLibraryWrites(boolean inRuns) throws IOException {
    Random random = new Random(1);
    for (int trial = 0; trial < 300; trial++) {
      int maxLevel = 1 + random.nextInt(9);
      int[] written =
          random
              .ints(1 + random.nextInt(40), 0, maxLevel + 1)
              .flatMap(level -> IntStream.generate(() -> level).limit(runLength(random)))
              .toArray();
      ValuesWriter writer =
          inRuns
              ? new RunLengthBitPackingHybridValuesWriter(
                  BytesUtils.getWidthFromMaxInt(maxLevel), 64, 4096, new HeapByteBufferAllocator())
              : new ByteBitPackingValuesWriter(maxLevel, Packer.BIG_ENDIAN);
      Arrays.stream(written).forEach(writer::writeInteger);
      ByteBufferInputStream page =
          BytesInput.concat(writer.getBytes(), BytesInput.fromInt(7)).toInputStream();

      ParquetRuns levels =
          ParquetRuns.takeLevels(page, writer.getEncoding(), maxLevel, written.length);

      assertThat(read(levels, written.length)).isEqualTo(written);
      assertThat(BytesUtils.readIntLittleEndian(page)).as("what follows").isEqualTo(7);
    }
  }

  @Test
  void looksUpPositionsOfAnyWidthInPiecesOfAnySize() throws IOException {
    Random random = new Random(2);
    for (int bits = 0; bits <= 18; bits++) {
      double[] table = random.doubles(1 << bits).toArray();
      int[] written =
          random
              .ints(3000, 0, table.length)
              .flatMap(at -> IntStream.generate(() -> at).limit(random.nextInt(400) == 0 ? 50 : 1))
              .toArray();
      RunLengthBitPackingHybridEncoder encoder =
          new RunLengthBitPackingHybridEncoder(bits, 64, 4096, new HeapByteBufferAllocator());
      for (int position : written) {
        encoder.writeInt(position);
      }
      ParquetRuns positions =
          ParquetRuns.ofPositions(
              BytesInput.concat(BytesInput.from(new byte[] {(byte) bits}), encoder.toBytes())
                  .toInputStream());

      for (int done = 0; done < written.length; ) {
        double[] found = new double[Math.min(written.length - done, 1 + random.nextInt(700))];
        positions.lookUp(table, found, found.length);
        assertThat(found)
            .isEqualTo(
                Arrays.stream(written, done, done + found.length)
                    .mapToDouble(at -> table[at])
                    .toArray());
        done += found.length;
      }
    }
  }

  @Test
  void readsALastGroupWithoutItsPadding() throws IOException {
    assertThat(read(twoBitLevels("03e4"), 4)).containsExactly(0, 1, 2, 3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0802", "08", "03", "03e4e4", "00000000", "ffff"})
  void refusesLevelsThatEndEarly(String stored) {
    assertThatThrownBy(() -> read(twoBitLevels(stored), 9)).isInstanceOf(EOFException.class);
  }

  private static int runLength(Random random) {
    return 1 + random.nextInt(random.nextBoolean() ? 3 : 200);
  }

  private static ParquetRuns twoBitLevels(String hex) throws IOException {
    return ParquetRuns.ofLevels(BytesInput.from(HexFormat.of().parseHex(hex)).toInputStream(), 3);
  }

  private static int[] read(ParquetRuns levels, int count) throws IOException {
    int[] read = new int[count];
    for (int done = 0; done < count; ) {
      int run = Math.min(levels.run(), count - done);
      Arrays.fill(read, done, done + run, levels.value());
      levels.skip(run);
      done += run;
    }
    return read;
  }
}
