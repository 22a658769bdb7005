package io.octex.files;

import io.octex.files.row.BadRow;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.simd.Arithmetic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Consecutive rows of an input.
 *
 * @param ids the id of each row that could be read
 * @param values the vectors of those rows, one after another; they may still hold NaN or infinity
 * @param columns the values of the requested columns in those rows
 * @param badRows the rows among them that could not be read, such as those with a null vector
 */
public record RowBlock(Ids ids, float[] values, ColumnBlock columns, List<BadRow> badRows) {
  public int rows() {
    return ids.size();
  }

  /**
   * Hashes a row's vector and columns as they were read, whatever the form and the types of the
   * input.
   */
  public long hash(int row) {
    int dimension = values.length / rows();
    return Arithmetic.FASTEST.fingerprint(values, row * dimension, dimension) + columns.hash(row);
  }

  /**
   * The rows as queries, of which none may be skipped.
   *
   * @param file what messages call the rows' source
   * @param faults says why a vector cannot be searched for, if it cannot
   * @throws InvalidInputException naming a bad row
   */
  public List<float[]> queries(String file, Function<float[], Optional<String>> faults) {
    if (!badRows.isEmpty()) {
      throw new InvalidInputException(badRows.get(0).message());
    }
    List<float[]> queries = new ArrayList<>();
    for (int row = 0; row < rows(); row++) {
      int dimension = values.length / rows();
      float[] query = Arrays.copyOfRange(values, row * dimension, (row + 1) * dimension);
      Optional<String> fault = faults.apply(query);
      if (fault.isPresent()) {
        throw new InvalidInputException(
            new BadRow(file, "id " + ids.text(row), fault.get()).message());
      }
      queries.add(query);
    }
    return queries;
  }
}
