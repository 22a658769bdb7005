package io.octex.runtime.table;

import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import java.io.Serializable;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Some rows of a table of queries.
 *
 * @param vectors one after another
 * @param columns those of the queries' own columns that the filter reads
 */
public record QueryRows(Ids ids, float[] vectors, ColumnBlock columns) implements Serializable {
  /** The rows of all blocks, of which there must be at least one. */
  public static QueryRows concat(List<QueryRows> blocks) {
    Ids ids = new Ids(blocks.get(0).ids.type());
    ColumnBlock columns = new ColumnBlock(blocks.get(0).columns.columns());
    long values = blocks.stream().mapToLong(block -> block.vectors.length).sum();
    FloatBuffer vectors = FloatBuffer.allocate(Math.toIntExact(values));
    for (QueryRows block : blocks) {
      ids.addAll(block.ids);
      vectors.put(block.vectors);
      columns.addAll(block.columns);
    }
    return new QueryRows(ids, vectors.array(), columns);
  }

  public int size() {
    return ids.size();
  }

  public int dimension() {
    return vectors.length / size();
  }

  /** A copy of each vector. */
  public float[][] arrays() {
    int dimension = dimension();
    return IntStream.range(0, size())
        .mapToObj(row -> Arrays.copyOfRange(vectors, row * dimension, (row + 1) * dimension))
        .toArray(float[][]::new);
  }

  /**
   * Refuses the first bad query, by the file or table that it is from and by its id.
   *
   * @param faults given a row's number and vector, says what is wrong with it
   */
  public void check(String source, BiFunction<Integer, float[], Optional<String>> faults) {
    float[][] arrays = arrays();
    for (int row = 0; row < arrays.length; row++) {
      Optional<String> fault = faults.apply(row, arrays[row]);
      if (fault.isPresent()) {
        String message = source + ", id " + ids.text(row) + ": " + fault.get();
        throw new InvalidInputException(message.replaceAll("\\p{Cc}+", " "));
      }
    }
  }

  /** The rows from {@code first} up to {@code end}. */
  public QueryRows slice(int first, int end) {
    return end - first == size() ? this : select(IntStream.range(first, end).toArray());
  }

  /** A copy of these rows, in this order. */
  public QueryRows select(int... rows) {
    int dimension = dimension();
    Ids some = new Ids(ids.type());
    FloatBuffer values = FloatBuffer.allocate(rows.length * dimension);
    for (int row : rows) {
      some.add(ids, row);
      values.put(vectors, row * dimension, dimension);
    }
    return new QueryRows(some, values.array(), columns.select(rows));
  }
}
