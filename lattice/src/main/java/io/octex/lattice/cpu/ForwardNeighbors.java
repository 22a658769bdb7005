package io.octex.lattice.cpu;

import io.octex.lattice.engine.Candidates;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Table;
import io.octex.lattice.model.Sketcher;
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

  private final Sketcher sketcher;
  private final RowTable sketches;
  private final Walk walk;
  private final Arithmetic.Scorer scorer;
  private final byte[] coordinates;
  private final int[] distances = new int[1 + DETOUR_RANKS];

  private ForwardNeighbors(CpuShard shard, Effort selfSearch) {
    sketcher = shard.model().sketcher();
    sketches = shard.table(Table.SKETCHES);
    walk = new Walk(shard, selfSearch);
    scorer = sketcher.scorer();
    coordinates = new byte[sketcher.coordinates()];
  }

  static RowTable find(CpuShard shard, Effort selfSearch) {
    int rowLength = shard.model().settings().rowLength();
    RowTable forward = new RowTable(shard.rows(), Table.NEIGHBORS.rowBytes(shard.model()));
    int[] tour = shard.tour();
    shard
        .workers()
        .forEach(
            shard.rows(),
            () -> {
              ForwardNeighbors finder = new ForwardNeighbors(shard, selfSearch);
              return stop -> {
                int row = tour[stop];
                int[] chosen = finder.orderByDetours(row, finder.searchFor(row));
                for (int i = 0; i < rowLength; i++) {
                  forward.setInt(row, i, i < chosen.length ? chosen[i] : Candidates.NO_ROW);
                }
              };
            });
    return forward;
  }

  private Pool searchFor(int row) {
    sketcher.unpack(sketches.chunk(row), sketches.offset(row), coordinates);
    return walk.runFor(row, coordinates);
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
