package io.octex.lattice.cpu;

import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Table;
import io.octex.lattice.simd.Arithmetic;
import io.octex.lattice.simd.RowTable;
import java.util.Arrays;

/**
 * Rows whose sketches are so alike that the passes could not put their neighbors in order. They get
 * new neighbor rows from their full vectors.
 */
final class BlurredRows {
  private BlurredRows() {}

  /** The blurred rows, with near ones together. */
  static int[] find(CpuShard shard) {
    Graph graph = Graph.of(shard);
    int[] order = shard.localityOrder();
    boolean[] blurred = new boolean[shard.rows()];
    shard
        .workers()
        .forEach(
            order.length,
            () -> {
              Arithmetic.Scorer scorer = shard.model().sketcher().scorer();
              return at -> blurred[order[at]] = isBlurred(shard, scorer, graph, order[at]);
            });
    return Arrays.stream(order).filter(row -> blurred[row]).toArray();
  }

  static void relink(CpuShard shard, Effort selfSearch, int finestSpacing) {
    Graph graph = Graph.of(shard);
    Graph forward = graph.blank(shard.rows());
    byte[] filled = new byte[shard.rows()];
    Arrays.fill(filled, (byte) graph.rowLength());
    for (int row = 0; row < shard.rows(); row++) {
      forward.setEntries(row, new int[0]);
    }
    int[] rows = find(shard);
    shard
        .workers()
        .forEach(
            rows.length,
            () -> {
              Walk walk = new Walk(shard, graph, selfSearch);
              return at -> {
                Pool pool = walk.runFor(rows[at], finestSpacing);
                forward.setEntries(rows[at], pool.rows(pool.size()));
                filled[rows[at]] = 0;
              };
            });
    ReverseEdges.link(
        shard, forward.neighbors(), shard.model().settings().forwardEntries(), graph, filled);
  }

  private static boolean isBlurred(CpuShard shard, Arithmetic.Scorer scorer, Graph graph, int row) {
    RowTable sketches = shard.table(Table.SKETCHES);
    int blur = shard.model().sketcher().blur();
    scorer.gather(sketches, new int[] {row}, 1);
    scorer.loadGathered(0);
    int near = 0;
    for (int distance : scorer.sketchDistances(sketches, graph.entries(row))) {
      near += distance < blur ? 1 : 0;
    }
    return 2 * near > graph.rowLength();
  }
}
