package io.octex.lattice.column;

import io.octex.lattice.data.IdType;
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
 * Whole rows as a user gave them, of an input, an upsert or a table of queries. Not to be changed.
 *
 * @param vectors one after another, and neither prepared nor rounded
 */
public record Rows(Ids ids, float[] vectors, ColumnBlock columns) implements Serializable {
  /** The rows of all blocks, of which there must be at least one. */
  public static Rows concat(List<Rows> blocks) {
    Ids ids = new Ids(blocks.get(0).ids.type());
    ColumnBlock columns = new ColumnBlock(blocks.get(0).columns.columns());
    long values = blocks.stream().mapToLong(block -> block.vectors.length).sum();
    FloatBuffer vectors = FloatBuffer.allocate(Math.toIntExact(values));
    for (Rows block : blocks) {
      ids.addAll(block.ids);
      vectors.put(block.vectors);
      columns.addAll(block.columns);
    }
    return new Rows(ids, vectors.array(), columns);
  }

  public static Rows none(IdType type, List<Column> columns) {
    return new Rows(new Ids(type), new float[0], new ColumnBlock(columns));
  }

  public int size() {
    return ids.size();
  }

  public int dimension() {
    return vectors.length / Math.max(1, size());
  }

  /** A copy of a row's vector. */
  public float[] vector(int row) {
    return Arrays.copyOfRange(vectors, row * dimension(), (row + 1) * dimension());
  }

  public float[][] arrays() {
    return IntStream.range(0, size()).mapToObj(this::vector).toArray(float[][]::new);
  }

  /**
   * Refuses the first bad row, by the file or table that it is from and by its id.
   *
   * @param faults given a row's number and vector, says what is wrong with it
   */
  public void check(String source, BiFunction<Integer, float[], Optional<String>> faults) {
    for (int row = 0; row < size(); row++) {
      Optional<String> fault = faults.apply(row, vector(row));
      if (fault.isPresent()) {
        String message = source + ", id " + ids.text(row) + ": " + fault.get();
        throw new InvalidInputException(message.replaceAll("\\p{Cc}+", " "));
      }
    }
  }

  /** The rows from {@code first} up to {@code end}. */
  public Rows slice(int first, int end) {
    return end - first == size() ? this : select(IntStream.range(first, end).toArray());
  }

  /** A copy of these rows, in this order. */
  public Rows select(int... rows) {
    FloatBuffer values = FloatBuffer.allocate(rows.length * dimension());
    for (int row : rows) {
      values.put(vectors, row * dimension(), dimension());
    }
    return new Rows(ids.select(rows), values.array(), columns.select(rows));
  }
}
