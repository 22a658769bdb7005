package io.octex.lattice.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Directory;
import io.octex.lattice.engine.Lists;
import io.octex.lattice.engine.Part;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.fit.Tuning;
import io.octex.lattice.model.Copies;
import io.octex.lattice.model.Fragments;
import io.octex.lattice.model.Model;
import io.octex.lattice.testing.Shards;
import io.octex.lattice.testing.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpuListSorterTest {
  @ParameterizedTest
  @CsvSource({"16, 8, 1", "32, 1, 7", "3, 20, 10000"})
  void aListIsTheMembersNearestItsCellsCenter(int listLength, int minCell, int pieceCells) {
    float[][] vectors = Vectors.embeddings(3000, 40, 1);
    Model model =
        Shards.fit(
            vectors,
            Metric.L2,
            new Tuning(Copies.INPUTS, 8, 2, null, listLength, minCell, null, null, null));
    Part part = Shards.part(model, vectors);
    int lists = 0;
    try (Shard shard = new CpuEngine(2).newShard(model, part.rows())) {
      Shards.put(part, shard, 0);
      for (int grid = 0; grid < model.copies().grids(); grid++) {
        Map<Long, List<Integer>> expected = naiveLists(model, part, grid);
        List<Lists> pieces = Shards.buildLists(shard, grid, pieceCells);
        Shards.putLists(shard, grid, pieces);
        CpuShard.Grid built = ((CpuShard) shard).grid(grid);
        Directory directory = built.directory();

        assertThat(pieces).allMatch(piece -> piece.cells() <= pieceCells);
        assertThat(pieces.stream().flatMapToLong(piece -> Arrays.stream(piece.fragments())).boxed())
            .containsExactlyElementsOf(expected.keySet());
        expected.forEach(
            (fragment, rows) -> {
              long slot = directory.find(fragment);
              assertThat(
                      Arrays.stream(built.rows())
                          .skip(Directory.start(slot))
                          .limit(Directory.length(slot)))
                  .isEqualTo(rows);
            });
        assertThat(built.rows()).hasSize(expected.values().stream().mapToInt(List::size).sum());
        assertThat(directory.find(12345)).isEqualTo(Directory.EMPTY);
        lists += expected.size();
      }
    }
    assertThat(lists).isGreaterThan(50);
  }

  private static Map<Long, List<Integer>> naiveLists(Model model, Part part, int grid) {
    Fragments fragments = new Fragments(model.copies());
    Map<Long, List<Integer>> cells = new TreeMap<>();
    long[] distances = new long[part.rows()];
    for (int row = 0; row < part.rows(); row++) {
      fragments.project(
          Arrays.copyOfRange(
              part.sketches().array(), row * Copies.INPUTS, (row + 1) * Copies.INPUTS));
      long key = fragments.sortKey(grid);
      distances[row] = key & ((1 << Fragments.DISTANCE_BITS) - 1);
      cells.computeIfAbsent(Fragments.fragment(key), cell -> new ArrayList<>()).add(row);
    }
    cells.values().removeIf(members -> members.size() < model.settings().minCell());
    Comparator<Integer> fromCenter = Comparator.comparingLong(row -> distances[row]);
    cells.replaceAll(
        (cell, members) ->
            members.stream()
                .sorted(fromCenter.thenComparing(row -> row))
                .limit(model.settings().listLength())
                .toList());
    return cells;
  }
}
