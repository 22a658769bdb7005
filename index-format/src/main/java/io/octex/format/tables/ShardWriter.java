package io.octex.format.tables;

import io.octex.format.PartFiles;
import io.octex.format.StoredFile;
import io.octex.format.storage.Storage;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnSource;
import io.octex.lattice.column.Values;
import io.octex.lattice.engine.Part;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.Table;
import io.octex.lattice.model.Model;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Writes the files of a build's shards.
 *
 * @param batchBytes about how large a record batch is; it bounds the memory that a write takes
 */
record ShardWriter(BuildFiles files, int batchBytes) {
  PartFiles writePart(int shard, int number, Model model, Part part, ColumnSource values)
      throws IOException {
    String suffix = String.format(Locale.ROOT, "-%05d.arrow", number);
    List<Table> small = List.of(Table.FINGERPRINTS, Table.SKETCHES, Table.LENGTHS);
    List<Table> vectors = List.of(Table.VECTORS);
    String build = files.build();
    Map<String, StoredFile> columns = new HashMap<>();
    for (int i = 0; i < values.columns().size(); i++) {
      Column column = values.columns().get(i);
      Iterable<Values> blocks = values.blocks(i);
      columns.put(
          column.name(),
          write(
              shard,
              String.format(Locale.ROOT, "column-%02d%s", i, suffix),
              out -> ColumnFile.write(out, build, column, blocks, batchBytes)));
    }
    return new PartFiles(
        write(
            shard,
            "sketches" + suffix,
            out -> PartColumns.writeTables(out, build, model, part, small, batchBytes)),
        write(
            shard,
            "vectors" + suffix,
            out -> PartColumns.writeTables(out, build, model, part, vectors, batchBytes)),
        write(shard, "ids" + suffix, out -> PartColumns.writeIds(out, build, part, batchBytes)),
        columns);
  }

  StoredFile writeLists(int number, Shard shard) throws IOException {
    return write(
        number, "lists.arrow", out -> ListsFile.write(out, files.build(), shard, batchBytes));
  }

  StoredFile writeNeighbors(int number, Shard shard) throws IOException {
    return write(
        number,
        "neighbors.arrow",
        out -> NeighborsFile.write(out, files.build(), shard, batchBytes));
  }

  StoredFile writeLandmarks(int number, int[] rows) throws IOException {
    return write(number, "landmarks.arrow", out -> LandmarksFile.write(out, files.build(), rows));
  }

  private StoredFile write(int shard, String name, Storage.Contents contents) throws IOException {
    return files.storage().write(files.path(shard, name), contents);
  }
}
