package io.octex.format.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SequencesTest {
  @Test
  void behavesAsASetOfNumbers() {
    Random random = new Random(1);
    for (int round = 0; round < 500; round++) {
      Set<Long> some = random.longs(random.nextInt(30), 1, 20).boxed().collect(Collectors.toSet());
      Set<Long> others =
          random.longs(random.nextInt(30), 1, 20).boxed().collect(Collectors.toSet());

      Sequences left = Sequences.parse(of(some).minus(of(others)).toString());

      some.removeAll(others);
      assertThat(left).isEqualTo(of(some));
      for (long n = 1; n <= 20; n++) {
        assertThat(left.contains(n)).isEqualTo(some.contains(n));
        assertThat(left.containsUpTo(n))
            .isEqualTo(LongStream.rangeClosed(1, n).allMatch(some::contains));
      }
    }
  }

  private static Sequences of(Set<Long> numbers) {
    return numbers.stream().map(Sequences::of).reduce(Sequences.NONE, Sequences::union);
  }
}
