package io.octex.lattice.cpu;

import io.octex.lattice.data.Hashes;
import io.octex.lattice.engine.FarSearch;
import io.octex.lattice.engine.Table;
import io.octex.lattice.model.Settings;
import io.octex.lattice.simd.Arithmetic;
import io.octex.lattice.simd.RowTable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a {@link FarSearch}. An instance chooses one row's far edges at a time. */
final class FarEdges {
  private final Graph graph;
  private final RowTable sketches;
  private final Arithmetic.Scorer scorer;
  private final int blur;

  /** The row's entries, then its candidates, then the row itself. */
  private final int[] rows = new int[Arithmetic.Scorer.CAPACITY];

  private final int[] direct = new int[rows.length];
  private final int[] between = new int[rows.length];
  private final boolean[] shadowed = new boolean[rows.length];

  private FarEdges(CpuShard shard) {
    graph = Graph.of(shard);
    sketches = shard.table(Table.SKETCHES);
    scorer = shard.model().sketcher().scorer();
    blur = shard.model().sketcher().blur();
  }

  static int find(CpuShard shard, FarSearch search) {
    Settings settings = shard.model().settings();
    // Range by range, since a walk stays within one.
    int[] rows =
        Arrays.stream(shard.localityOrder())
            .filter(row -> row < search.rows())
            .boxed()
            .sorted(Comparator.comparingInt(row -> row / search.rangeRows()))
            .mapToInt(row -> row)
            .toArray();
    Graph ranges = seedRanges(search, FarSearch.rowLength(settings));
    for (int pass = 0; pass < FarSearch.PASSES; pass++) {
      Graph forward = ForwardNeighbors.find(shard, ranges, rows, FarSearch.selfSearch(settings), 0);
      ReverseEdges.link(
          shard, forward.neighbors(), ranges.rowLength() / 2, ranges, new byte[rows.length]);
    }
    LongAdder gaining = new LongAdder();
    shard
        .workers()
        .forEach(
            rows.length,
            () -> {
              FarEdges chooser = new FarEdges(shard);
              Walk walk = new Walk(shard, ranges, FarSearch.selfSearch(settings));
              return at -> {
                gaining.add(
                    chooser.chooseFarEdges(rows[at], walk.runFor(rows[at], 0), search.trial())
                        ? 1
                        : 0);
              };
            });
    return gaining.intValue();
  }

  /** Gives each row random neighbors in its range. */
  private static Graph seedRanges(FarSearch search, int rowLength) {
    Graph ranges = new Graph(new RowTable(search.rows(), Integer.BYTES * rowLength), rowLength, 0);
    for (int row = 0; row < search.rows(); row++) {
      int first = row / search.rangeRows() * search.rangeRows();
      int length = Math.min(search.rangeRows(), search.rows() - first);
      for (int i = 0; i < rowLength; i++) {
        ranges
            .neighbors()
            .setInt(row, i, first + Hashes.bucket(Hashes.mix((long) row * rowLength + i), length));
      }
    }
    return ranges;
  }

  /**
   * Far edges take the place of near copies of other entries and, in a row that its family fills,
   * of the last entries too. They go first, so that the next level keeps them. Returns whether the
   * row gains much.
   */
  private boolean chooseFarEdges(int own, Pool pool, boolean trial) {
    int[] entries = graph.entries(own);
    int count = entries.length + pool.size();
    System.arraycopy(entries, 0, rows, 0, entries.length);
    System.arraycopy(pool.rows(pool.size()), 0, rows, entries.length, pool.size());
    rows[count] = own;
    scorer.gather(sketches, rows, count + 1);
    scorer.loadGathered(count);
    scorer.sketchDistances(count, direct);
    markShadowed(entries.length, count);

    int[] kept = select(0, entries.length, false);
    int length = graph.rowLength();
    // A family gives up a third of the row over two levels, since the second reaches more families.
    int surplus = Math.min(countSiblings(entries.length, count) - 2 * length / 3, length / 6);
    int room = Math.min(length / 3, Math.max(length - kept.length, surplus));
    int[] far = select(entries.length, count, false);
    int taken = Math.min(far.length, room);
    if (!trial && taken > 0) {
      graph.setEntries(
          own,
          Stream.of(Arrays.copyOf(far, taken), kept, select(0, entries.length, true))
              .flatMapToInt(Arrays::stream)
              .toArray());
    }
    return taken >= length / 4 || (surplus > 0 && taken > 0);
  }

  /**
   * Marks each row that is a near copy of an unmarked one before it, and each needless candidate.
   */
  private void markShadowed(int entries, int count) {
    for (int i = 0; i < count; i++) {
      shadowed[i] = i >= entries && direct[i] < blur;
      for (int j = 0; j < entries && i >= entries; j++) {
        shadowed[i] |= rows[i] == rows[j];
      }
    }
    for (int i = 0; i < count; i++) {
      if (!shadowed[i]) {
        scorer.loadGathered(i);
        scorer.sketchDistances(count, between);
        for (int j = i + 1; j < count; j++) {
          shadowed[j] |= FarSearch.SHADOW * (between[j] + blur) < direct[j];
        }
      }
    }
  }

  /**
   * The entries that are blurred or lie before a gap. Ranges are sparse, so a gap counts only with
   * two candidates before it or two entries beyond.
   */
  private int countSiblings(int entries, int count) {
    int siblings = countBelow(0, entries, blur);
    int[] sorted = Arrays.copyOf(direct, count);
    Arrays.sort(sorted);
    for (int i = 1; i < count; i++) {
      if (FarSearch.GAP * (sorted[i - 1] + blur) < sorted[i]) {
        int before = countBelow(0, entries, sorted[i]);
        if (countBelow(entries, count, sorted[i]) >= 2 || entries - before >= 2) {
          siblings = Math.max(siblings, before);
        }
      }
    }
    return siblings;
  }

  private int countBelow(int first, int end, int distance) {
    return (int) Arrays.stream(direct, first, end).filter(each -> each < distance).count();
  }

  private int[] select(int first, int end, boolean wanted) {
    return IntStream.range(first, end)
        .filter(i -> shadowed[i] == wanted)
        .map(i -> rows[i])
        .toArray();
  }
}
