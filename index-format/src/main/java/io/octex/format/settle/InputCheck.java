package io.octex.format.settle;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.Rows;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.Hashes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Compares the rows of a build's input with the changes that the build might settle. It is small
 * enough to send to every task: three numbers for each change.
 */
public final class InputCheck implements Serializable {
  private static final long serialVersionUID = 1;

  /** The columns of a change that no row equals, as a delete. */
  static final int NO_ROW = -1;

  private final long[] idHashes;
  private final long[] rowHashes;
  private final int[] columnsOf;
  private final String[][] columnSets;

  /**
   * Takes one item of each of the first three arrays for each change.
   *
   * @param idHashes ascending
   * @param columnsOf the number of the set of columns that the change shares with the input
   */
  InputCheck(long[] idHashes, long[] rowHashes, int[] columnsOf, String[][] columnSets) {
    this.idHashes = idHashes;
    this.rowHashes = rowHashes;
    this.columnsOf = columnsOf;
    this.columnSets = columnSets;
  }

  /**
   * Returns a finding for each row whose id has a change, for {@link Settling#finish}: the change's
   * number if the two are equal, and else its complement.
   */
  public int[] compare(Rows input) {
    IntStream.Builder findings = IntStream.builder();
    Map<Integer, ColumnBlock> shared = new HashMap<>();
    for (int row = 0; row < input.size(); row++) {
      int change = Arrays.binarySearch(idHashes, input.ids().hash(row));
      if (change >= 0) {
        boolean equal =
            columnsOf[change] != NO_ROW
                && rowHashes[change]
                    == hash(
                        input.vector(row),
                        shared.computeIfAbsent(
                            columnsOf[change],
                            set -> only(List.of(columnSets[set]), input.columns())),
                        row);
        findings.add(equal ? change : ~change);
      }
    }
    return findings.build().toArray();
  }

  public boolean isEmpty() {
    return idHashes.length == 0;
  }

  static long hash(float[] vector, ColumnBlock columns, int row) {
    return Hashes.fingerprint(vector, 0, vector.length) + columns.hash(row);
  }

  /** Those of the columns that have one of these names, in any case, under that spelling. */
  static ColumnBlock only(Collection<String> names, ColumnBlock all) {
    List<Column> chosen = new ArrayList<>();
    List<Values> values = new ArrayList<>();
    for (String name : names) {
      all.find(name)
          .ifPresent(
              found -> {
                chosen.add(new Column(name, found.type()));
                values.add(found);
              });
    }
    return new ColumnBlock(chosen, values);
  }
}
