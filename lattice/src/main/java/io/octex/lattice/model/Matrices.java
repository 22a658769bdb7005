package io.octex.lattice.model;

import io.octex.lattice.simd.Arithmetic;
import java.util.Arrays;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.QRDecomposition;

/**
 * Dense matrices as arrays of rows. Products are written here, and not left to EJML, because they
 * are vectorized and because their order of summation decides the model's bytes.
 */
public final class Matrices {
  /** The rows of a product that one thread computes together. */
  private static final int BLOCK_ROWS = 48;

  /** The columns that are transposed together: one cache line of each row. */
  private static final int LINE_COLUMNS = 16;

  private Matrices() {}

  public static float[][] multiply(float[][] left, float[][] right) {
    float[][] product = new float[left.length][right[0].length];
    inBlocks(
        left.length,
        BLOCK_ROWS,
        (first, end) ->
            Arithmetic.FASTEST.addProducts(
                Arrays.copyOfRange(product, first, end),
                Arrays.copyOfRange(left, first, end),
                right));
    return product;
  }

  public static float[][] transpose(float[][] matrix) {
    float[][] transposed = new float[matrix[0].length][];
    inBlocks(
        transposed.length,
        LINE_COLUMNS,
        (first, end) -> {
          for (int j = first; j < end; j++) {
            transposed[j] = new float[matrix.length];
          }
          for (int i = 0; i < matrix.length; i++) {
            for (int j = first; j < end; j++) {
              transposed[j][i] = matrix[i][j];
            }
          }
        });
    return transposed;
  }

  public static float[][] gaussian(int rows, int columns, Random random) {
    float[][] matrix = new float[rows][columns];
    for (float[] row : matrix) {
      for (int j = 0; j < columns; j++) {
        row[j] = (float) random.nextGaussian();
      }
    }
    return matrix;
  }

  /** Orthonormal columns that span those of a matrix with at least as many rows as columns. */
  public static float[][] orthonormalize(float[][] matrix) {
    QRDecomposition<DMatrixRMaj> qr = DecompositionFactory_DDRM.qr();
    qr.decompose(toEjml(matrix)); // Its false means dependent columns; Q is orthonormal even then.
    DMatrixRMaj q = qr.getQ(null, true);
    float[][] result = new float[matrix.length][matrix[0].length];
    for (int i = 0; i < result.length; i++) {
      for (int j = 0; j < result[i].length; j++) {
        result[i][j] = (float) q.get(i, j);
      }
    }
    return result;
  }

  public static DMatrixRMaj toEjml(float[][] matrix) {
    int columns = matrix[0].length;
    DMatrixRMaj result = new DMatrixRMaj(matrix.length, columns);
    Arrays.setAll(result.data, i -> matrix[i / columns][i % columns]);
    return result;
  }

  /** Gives the start and the end of each block of a range to a task, on all cores. */
  private static void inBlocks(int count, int size, BiConsumer<Integer, Integer> task) {
    IntStream.range(0, (count + size - 1) / size)
        .parallel()
        .forEach(block -> task.accept(block * size, Math.min(count, (block + 1) * size)));
  }
}
