package io.octex.format.tables;

import io.octex.format.PartFiles;
import io.octex.format.StoredFile;
import io.octex.format.storage.Storage;
import io.octex.lattice.data.IdType;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.Table;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;

/** Reads some columns of a shard's parts. It opens only the files that hold them, each once. */
final class PartReader {
  /** Takes a column from a batch, given the batch's first row in the shard. */
  private record Column(Function<PartFiles, StoredFile> file, ObjIntConsumer<ArrowInput> reader) {}

  private final List<Column> columns = new ArrayList<>();

  PartReader tables(Set<Table> tables, Shard shard) {
    for (Table table : tables) {
      columns.add(
          new Column(
              table == Table.VECTORS ? PartFiles::vectors : PartFiles::sketches,
              (batch, firstRow) ->
                  shard.put(table, firstRow, PartColumns.readTable(batch, table))));
    }
    return this;
  }

  PartReader ids(IdType type, Consumer<IdBlock> blocks) {
    columns.add(
        new Column(
            PartFiles::ids,
            (batch, firstRow) -> blocks.accept(PartColumns.readIds(batch, firstRow, type))));
    return this;
  }

  void read(Storage storage, List<PartFiles> parts) throws IOException {
    int row = 0;
    for (PartFiles part : parts) {
      int firstRow = row;
      for (StoredFile file : part.files()) {
        List<Column> held =
            columns.stream().filter(column -> column.file().apply(part).equals(file)).toList();
        if (!held.isEmpty()) {
          row = storage.read(file, in -> read(in, held, firstRow));
        }
      }
    }
  }

  /** Returns the row after the file's last. */
  private static int read(InputStream in, List<Column> columns, int firstRow) throws IOException {
    int[] row = {firstRow};
    ArrowInput.forEachBatch(
        in,
        batch -> {
          columns.forEach(column -> column.reader().accept(batch, row[0]));
          row[0] += batch.rows();
        });
    return row[0];
  }
}
