package io.octex.runtime.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.engine.Batch;
import io.octex.runtime.filter.IdMask;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class QueryBatcherTest {
  private final IdMask mask = new IdMask(List.of(), null, List.of());

  @Test
  @Timeout(60)
  void requestsThatWaitTogetherShareABatchIfTheirGoalsAreEqual() throws InterruptedException {
    List<String> batches = new CopyOnWriteArrayList<>();
    QueryBatcher batcher =
        new QueryBatcher(
            3, (searcher, queries, goal) -> batches.add(queries.count() + " at k " + goal.k()));
    List<Thread> threads = new ArrayList<>();
    for (int k : new int[] {1, 2, 1, 1, 1}) {
      Thread thread =
          new Thread(
              () ->
                  batcher.search(
                      oneQuery(),
                      new Goal(k, mask, Calibration.Point.exact(k, 1), Batch.OwnRow.FOUND)));
      threads.add(thread);
      thread.start();
      while (thread.getState() != Thread.State.WAITING) {
        Thread.sleep(1);
      }
    }

    batcher.add(new Searcher(List.of(), List.of(), null, 3));
    for (Thread thread : threads) {
      thread.join();
    }

    assertThat(batches).containsExactly("3 at k 1", "1 at k 2", "1 at k 1");
  }

  private static QueryList oneQuery() {
    QueryList queries = new QueryList(1);
    queries.add(null, 0, null);
    return queries;
  }
}
