package io.octex.lattice.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HitsTest {
  private static final int[] STARTS = {0, 2, 2, 3};
  private static final double[] DISTANCES = {0.5, 1.5, 0.25};

  private final Hits numbers = new Hits(STARTS, IdType.UINT64, new long[] {-1, 0, 7}, DISTANCES);

  @Test
  void copiesHitsBackToBackAndWritesNothingElse() {
    IntBuffer starts = direct(4 * Integer.BYTES).asIntBuffer();
    LongBuffer ids = LongBuffer.wrap(new long[] {9, 9, 9, 9, 9}).position(1);
    DoubleBuffer distances = direct(3 * Double.BYTES).asDoubleBuffer();

    numbers.copyStarts(starts);
    numbers.copyIds(ids);
    numbers.copyDistances(distances);

    assertThat(starts).isEqualTo(IntBuffer.wrap(STARTS));
    assertThat(ids.array()).containsExactly(9, -1, 0, 7, 9);
    assertThat(ids.position()).isOne();
    assertThat(distances).isEqualTo(DoubleBuffer.wrap(DISTANCES));
  }

  @Test
  void copiesIdsOfAnyTypeAsText() {
    String longest = "x".repeat(Limits.MAX_ID_BYTES);
    Hits strings = new Hits(STARTS, new String[] {"é😀", "", longest}, DISTANCES);

    assertThat(texts(strings)).containsExactly("é😀", "", longest);
    assertThat(texts(numbers)).containsExactly("18446744073709551615", "0", "7");
    assertThatThrownBy(() -> strings.copyIds(LongBuffer.allocate(3)))
        .hasMessageContaining("STRING");
  }

  @Test
  void refusesABufferThatCannotTakeTheHits() {
    ByteOrder foreign =
        ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN)
            ? ByteOrder.LITTLE_ENDIAN
            : ByteOrder.BIG_ENDIAN;
    ByteBuffer swapped = ByteBuffer.allocate(64).order(foreign);

    assertThatThrownBy(() -> numbers.copyStarts(swapped.asIntBuffer()))
        .hasMessageContaining("nativeOrder");
    assertThatThrownBy(() -> numbers.copyIds(swapped.asLongBuffer()))
        .hasMessageContaining("nativeOrder");
    assertThatThrownBy(() -> numbers.copyDistances(swapped.asDoubleBuffer()))
        .hasMessageContaining("nativeOrder");
    assertThatThrownBy(() -> numbers.copyIdText(swapped.asIntBuffer(), swapped))
        .hasMessageContaining("nativeOrder");
    assertThatThrownBy(() -> numbers.copyStarts(IntBuffer.allocate(3)))
        .hasMessageContaining("needs 4");
    assertThatThrownBy(() -> numbers.copyIdText(IntBuffer.allocate(4), direct(21)))
        .hasMessageContaining("needs 22");
    assertThatThrownBy(() -> numbers.copyIds(LongBuffer.allocate(3).asReadOnlyBuffer()))
        .hasMessageContaining("read-only");
  }

  private static List<String> texts(Hits hits) {
    int[] offsets = new int[hits.total() + 1];
    byte[] text = new byte[(int) hits.idTextBytes()];
    hits.copyIdText(IntBuffer.wrap(offsets), ByteBuffer.wrap(text));
    assertThat(offsets).startsWith(0).endsWith(text.length);
    return IntStream.range(0, hits.total())
        .mapToObj(hit -> new String(text, offsets[hit], offsets[hit + 1] - offsets[hit], UTF_8))
        .toList();
  }

  private static ByteBuffer direct(int bytes) {
    return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
  }
}
