package io.octex.runtime.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.data.IdType;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class LanesTest {
  private final Mask mask = new Mask(List.of(), null, List.of());

  @Test
  @Timeout(60)
  void requestsThatWaitTogetherShareABatchIfTheirGoalsAreEqual() throws InterruptedException {
    List<String> batches = new CopyOnWriteArrayList<>();
    Lanes lanes =
        new Lanes(3, (lane, queries, goal) -> batches.add(queries.size() + " at k " + goal.k()));
    List<Thread> threads = new ArrayList<>();
    for (int k : new int[] {1, 2, 1, 1, 1}) {
      Thread thread =
          new Thread(
              () ->
                  lanes.search(
                      List.of(new Query(new float[1], new Found(IdType.INT64, 1, k), 0)),
                      new Goal(k, 0.99, mask, null, 0)));
      threads.add(thread);
      thread.start();
      while (thread.getState() != Thread.State.WAITING) {
        Thread.sleep(1);
      }
    }

    lanes.add(new Lane(List.of(), List.of(), null, 3));
    for (Thread thread : threads) {
      thread.join();
    }

    assertThat(batches).containsExactly("3 at k 1", "1 at k 2", "1 at k 1");
  }
}
