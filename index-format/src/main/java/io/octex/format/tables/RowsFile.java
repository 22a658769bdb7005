package io.octex.format.tables;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.Values;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;

/** A file with several columns and perhaps a float32 vector for each row, as the log has. */
public final class RowsFile {
  private static final int BATCH_BYTES = 8 << 20;

  /**
   * A file's contents.
   *
   * @param dimension 0 if the rows have no vectors
   */
  public record Table(int dimension, float[] vectors, ColumnBlock columns) {

    public int rows() {
      return dimension > 0 ? vectors.length / dimension : columns.values(0).size();
    }
  }

  private RowsFile() {}

  public static void write(OutputStream out, Table table) throws IOException {
    int dimension = table.dimension();
    List<Column> columns = table.columns().columns();
    List<Field> fields = new ArrayList<>(columns.stream().map(ArrowValues::field).toList());
    if (dimension > 0) {
      fields.add(Fields.fixedList(vectorName(columns), Fields.FLOAT32, dimension));
    }
    try (ArrowOutput arrow = new ArrowOutput(out, "", fields.toArray(Field[]::new))) {
      for (int first = 0, end = 0; first < table.rows(); first = end) {
        for (long bytes = 0; end < table.rows() && bytes < BATCH_BYTES; end++) {
          bytes += (long) dimension * Float.BYTES + table.columns().bytes(end);
        }
        writeBatch(arrow, table, first, end - first);
      }
      arrow.finish();
    }
  }

  /** Hands the file over a few megabytes at a time. */
  public static void read(
      InputStream in, int dimension, List<Column> columns, Consumer<Table> batches)
      throws IOException {
    ArrowInput.forEachBatch(
        in,
        batch -> {
          float[] vectors = new float[batch.rows() * dimension];
          if (dimension > 0) {
            batch.column(vectorName(columns)).array().buffer().asFloatBuffer().get(vectors);
          }
          batches.accept(
              new Table(
                  dimension,
                  vectors,
                  new ColumnBlock(columns, columns.stream().map(batch::values).toList())));
        });
  }

  private static void writeBatch(ArrowOutput arrow, Table table, int first, int count)
      throws IOException {
    for (int i = 0; i < table.columns().columns().size(); i++) {
      Values all = table.columns().values(i);
      Values some = new Values(all.type());
      some.addAll(all, first, first + count);
      arrow.values(i, some);
    }
    int length = count * table.dimension();
    if (length > 0) {
      arrow
          .array(count)
          .array(length)
          .buffer(length * Float.BYTES)
          .asFloatBuffer()
          .put(table.vectors(), first * table.dimension(), length);
    }
    arrow.endBatch(count);
  }

  /** A user's column may have any name. */
  private static String vectorName(List<Column> columns) {
    Set<String> taken = columns.stream().map(Column::name).collect(Collectors.toSet());
    return Stream.iterate("vector", name -> "_" + name)
        .filter(name -> !taken.contains(name))
        .findFirst()
        .orElseThrow();
  }
}
