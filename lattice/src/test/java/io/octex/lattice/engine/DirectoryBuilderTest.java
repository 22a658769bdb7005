package io.octex.lattice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.LongBuffer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DirectoryBuilderTest {
  private static final long LAST_FRAGMENT = (1L << 48) - 1;

  @ParameterizedTest
  @CsvSource({"1, 1", "1024, 1024", "1500, 1024"})
  void listsThatAllShareTheLastHomeOverflowAndEveryProbeEnds(int cells, int found) {
    DirectoryBuilder builder = new DirectoryBuilder(cells);
    Directory directory = new Directory(new long[builder.slots()], builder.homes());
    long first = LAST_FRAGMENT - cells;
    for (int cell = 0; cell < cells; cell++) {
      DirectoryBuilder.Update update =
          builder.add(new Lists(0, new long[] {first + cell}, new int[] {0, 2}, new int[2]));
      LongBuffer.wrap(directory.slots()).put(update.firstSlot(), update.slots());
    }

    for (int cell = 0; cell < found; cell++) {
      long slot = directory.find(first + cell);
      assertThat(Directory.start(slot)).isEqualTo(2 * cell);
      assertThat(Directory.length(slot)).isEqualTo(2);
    }
    assertThat(directory.find(first + found)).isEqualTo(Directory.EMPTY);
  }
}
