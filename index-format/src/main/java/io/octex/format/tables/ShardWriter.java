package io.octex.format.tables;

import io.octex.format.PartFiles;
import io.octex.format.StoredFile;
import io.octex.format.storage.Storage;
import io.octex.lattice.engine.Part;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.Table;
import io.octex.lattice.model.Model;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/**
 * Writes the files of a build's shards.
 *
 * @param batchBytes about how large a record batch is; it bounds the memory that a write takes
 */
record ShardWriter(BuildFiles files, int batchBytes) {
  PartFiles writePart(int shard, int number, Model model, Part part) throws IOException {
    String suffix = String.format(Locale.ROOT, "-%05d.arrow", number);
    List<Table> small = List.of(Table.FINGERPRINTS, Table.SKETCHES, Table.LENGTHS);
    List<Table> vectors = List.of(Table.VECTORS);
    String build = files.build();
    return new PartFiles(
        write(
            shard,
            "sketches" + suffix,
            out -> PartColumns.writeTables(out, build, model, part, small, batchBytes)),
        write(
            shard,
            "vectors" + suffix,
            out -> PartColumns.writeTables(out, build, model, part, vectors, batchBytes)),
        write(shard, "ids" + suffix, out -> PartColumns.writeIds(out, build, part, batchBytes)));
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

  private StoredFile write(int shard, String name, Storage.Contents contents) throws IOException {
    return files.storage().write(files.path(shard, name), contents);
  }
}
