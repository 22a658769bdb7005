package io.octex.lattice.cpu;

import io.octex.lattice.engine.Candidates;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Table;
import io.octex.lattice.simd.Arithmetic;
import io.octex.lattice.simd.RowTable;
import java.util.Arrays;

/**
 * The first half of a pass: each row searches for itself and keeps the neighbors with the fewest
 * detours. A detour is a nearer neighbor that lies closer to the neighbor than the row does, so few
 * detours mean a direction that nothing else covers. An instance is for one thread.
 */
final class ForwardNeighbors {
  /** Only the nearest neighbors are tried as detours; the others would add little. */
  private static final int DETOUR_RANKS = 32;

  private final RowTable sketches;
  private final Arithmetic.Scorer scorer;
  private final int[] distances = new int[1 + DETOUR_RANKS];

  private ForwardNeighbors(CpuShard shard) {
    sketches = shard.table(Table.SKETCHES);
    scorer = shard.model().sketcher().scorer();
  }

  /** The forward neighbors of the shard's first rows, which search in the order given. */
  static Graph find(CpuShard shard, Graph graph, int[] rows, Effort selfSearch, int finestSpacing) {
    Graph forward = graph.blank(rows.length);
    shard
        .workers()
        .forEach(
            rows.length,
            () -> {
              ForwardNeighbors finder = new ForwardNeighbors(shard);
              Walk walk = new Walk(shard, graph, selfSearch);
              return at ->
                  forward.setEntries(
                      rows[at],
                      finder.orderByDetours(rows[at], walk.runFor(rows[at], finestSpacing)));
            });
    return forward;
  }

  private int[] orderByDetours(int own, Pool pool) {
    int[] order = new int[pool.size()];
    int[] ownThenPool = new int[1 + order.length];
    Arrays.setAll(ownThenPool, i -> i == 0 ? own : Candidates.row(pool.get(i - 1)));
    scorer.gather(sketches, ownThenPool, ownThenPool.length);
    for (int rank = 0; rank < order.length; rank++) {
      int nearer = Math.min(rank, DETOUR_RANKS);
      scorer.loadGathered(1 + rank);
      scorer.sketchDistances(1 + nearer, distances);
      int detours = 0;
      for (int i = 1; i <= nearer; i++) {
        detours += (distances[i] - distances[0]) >>> 31;
      }
      order[rank] = detours * order.length + rank;
    }
    Arrays.sort(order);
    Arrays.setAll(order, i -> Candidates.row(pool.get(order[i] % order.length)));
    return order;
  }
}
