package io.octex.builder.shuffle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import scala.Tuple2;

class RecordPackerTest {
  @Test
  void eachTaskGetsItsMessagesOfAnySizeInOrder() {
    Random random = new Random(1);
    RecordPacker packer = new RecordPacker(3);
    List<List<byte[]>> sent = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < 3000; i++) {
      byte[] message = new byte[random.nextInt(i % 100 == 99 ? 5000 : 200)];
      random.nextBytes(message);
      int task = random.nextInt(3);
      sent.get(task).add(message);
      packer.add(task, message);
    }
    IntStream.range(0, 3).forEach(packer::finish);

    assertThat(packer.finished()).hasSizeLessThan(300);
    for (int task = 0; task < 3; task++) {
      List<byte[]> received = new ArrayList<>();
      for (Tuple2<Integer, byte[]> record : packer.finished()) {
        if (record._1() == task) {
          RecordPacker.unpack(record._2(), received::add);
        }
      }
      assertThat(received).containsExactlyElementsOf(sent.get(task));
    }
  }
}
