package io.octex.gpu;

import io.octex.gpu.cuda.Arena;
import io.octex.gpu.cuda.DeviceMemory;
import io.octex.gpu.cuda.Shape;
import io.octex.gpu.cuda.Stream;
import io.octex.lattice.engine.Lists;
import io.octex.lattice.model.Settings;
import java.nio.IntBuffer;
import java.nio.LongBuffer;

/** Builds one grid's lists by sorting the rows on (fragment, distance to center, row). */
final class ListSorter {
  private static final int DIGIT_BITS = 8;
  private static final int DIGITS = 1 << DIGIT_BITS;
  private static final int TILE = 1024;

  /** Sort keys and their rows. */
  private record Entries(DeviceMemory keys, DeviceMemory rows) {}

  private final GpuShard shard;
  private final Stream stream;
  private final Arena arena;
  private final int count;
  private final int tiles;
  private final Entries entries;
  private final Entries spare;
  private final PrefixSums sums;

  private ListSorter(GpuShard shard, Arena arena) {
    this.shard = shard;
    this.arena = arena;
    stream = shard.stream();
    count = shard.rows();
    tiles = Shape.blocksFor(count, TILE);
    entries = new Entries(arena.allocate(count, Long.BYTES), arena.allocate(count, Integer.BYTES));
    spare =
        new Entries(arena.allocate(count + 1L, Long.BYTES), arena.allocate(count, Integer.BYTES));
    sums = new PrefixSums(stream, arena, Math.max(count + 1, tiles * DIGITS));
  }

  static <E extends Exception> void build(
      GpuShard shard, int grid, int pieceCells, Lists.Sink<E> pieces) throws E {
    try (Arena arena = new Arena(shard.stream())) {
      ListSorter sorter = new ListSorter(shard, arena);
      sorter.placeRows(grid);
      sorter.sort();
      sorter.gatherLists(grid, shard.model().settings(), pieceCells, pieces);
    }
  }

  private void placeRows(int grid) {
    stream.launch(
        "make_sort_keys",
        Shape.covering(count),
        shard.sketches(),
        count,
        shard.deviceModel().copies(),
        grid,
        entries.keys(),
        entries.rows());
  }

  private void sort() {
    DeviceMemory counts = arena.allocate((long) tiles * DIGITS, Long.BYTES);
    for (int shift = 0; shift < Long.SIZE; shift += 2 * DIGIT_BITS) {
      sortByDigit(entries, spare, shift, counts);
      sortByDigit(spare, entries, shift + DIGIT_BITS, counts);
    }
  }

  private void sortByDigit(Entries from, Entries to, int shift, DeviceMemory counts) {
    Shape shape = Shape.of(tiles, Shape.WARP);
    stream.launch("count_digits", shape, from.keys(), count, shift, counts);
    sums.scan(counts, tiles * DIGITS);
    stream.launch(
        "scatter_by_digit",
        shape,
        from.keys(),
        from.rows(),
        count,
        shift,
        counts,
        to.keys(),
        to.rows());
  }

  private <E extends Exception> void gatherLists(
      int grid, Settings settings, int pieceCells, Lists.Sink<E> pieces) throws E {
    Shape shape = Shape.covering(count + 1);
    DeviceMemory sizes = spare.keys();
    stream.launch(
        "measure_lists",
        shape,
        entries.keys(),
        count,
        settings.minCell(),
        settings.listLength(),
        sizes);
    sums.scan(sizes, count + 1);
    LongBuffer totals = LongBuffer.allocate(1);
    sizes.download((long) count * Long.BYTES, totals);
    int cells = (int) (totals.get(0) >>> 32);

    DeviceMemory fragments = arena.allocate(cells, Long.BYTES);
    DeviceMemory starts = arena.allocate(cells + 1L, Integer.BYTES);
    stream.launch(
        "gather_lists",
        shape,
        entries.keys(),
        entries.rows(),
        count,
        sizes,
        fragments,
        starts,
        spare.rows());
    for (int first = 0, size; first < cells; first += size) {
      size = Math.min(pieceCells, cells - first);
      long[] pieceFragments = new long[size];
      int[] pieceStarts = new int[size + 1];
      fragments.download((long) first * Long.BYTES, LongBuffer.wrap(pieceFragments));
      starts.download((long) first * Integer.BYTES, IntBuffer.wrap(pieceStarts));
      int[] pieceRows = new int[pieceStarts[size] - pieceStarts[0]];
      spare.rows().download((long) pieceStarts[0] * Integer.BYTES, IntBuffer.wrap(pieceRows));
      pieces.accept(Lists.rebased(grid, pieceFragments, pieceStarts, pieceRows));
    }
  }

  /** Replaces each long of an array in GPU memory with the sum of those before it. */
  static final class PrefixSums {
    private static final int TILE = 1024;

    private final Stream stream;
    private final DeviceMemory totals;

    PrefixSums(Stream stream, Arena arena, int maxCount) {
      this.stream = stream;
      totals = arena.allocate(Shape.blocksFor(maxCount, TILE), Long.BYTES);
    }

    void scan(DeviceMemory values, int count) {
      int tiles = Shape.blocksFor(count, TILE);
      stream.launch("sum_tiles", Shape.of(tiles, TILE), values, count, totals);
      stream.launch("scan_totals", Shape.of(1, TILE), totals, tiles);
      stream.launch("scan_tiles", Shape.of(tiles, TILE), values, count, totals);
    }
  }
}
