package io.octex.format.log;

import io.octex.format.json.JsonFiles;
import io.octex.format.storage.Storage;
import io.octex.format.tables.RowsFile;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.Rows;
import io.octex.lattice.data.IdType;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/** An entry that is yet to be written. */
public final class Draft {
  private final RowSchema shape;
  private final IdType idType;
  private final boolean early;
  private final ColumnBlock keys = Keys.newFile();
  private final Map<String, Entry.LastBatch> batches = new TreeMap<>();
  private Sequences covers = Sequences.NONE;

  public Draft(RowSchema shape, IdType idType, boolean early) {
    this.early = early;
    this.shape = shape;
    this.idType = idType;
  }

  public void add(String id, Keys.Stamp stamp, boolean hasRow) {
    Keys.append(keys, id, stamp, hasRow);
  }

  public void cover(Sequences sequences) {
    covers = covers.union(sequences);
  }

  public void noteBatch(String writer, Entry.LastBatch batch) {
    batches.merge(writer, batch, Entry.LastBatch::orLater);
  }

  /**
   * Makes the entry part of the log.
   *
   * @param follows what the log covered when it was last read
   * @param given those of the changes that have one, in their order
   */
  public void write(Storage storage, Sequences follows, Rows given) throws IOException {
    String name = EntryFiles.newName(covers.highest());
    RowsFile.Table rows = new RowsFile.Table(shape.dimension(), given.vectors(), given.columns());
    RowsFile.Table lines = new RowsFile.Table(0, new float[0], keys);
    Entry entry =
        new Entry(
            name,
            covers,
            follows,
            batches,
            shape,
            idType,
            early,
            storage.write(EntryFiles.keysPath(name), out -> RowsFile.write(out, lines)),
            storage.write(EntryFiles.rowsPath(name), out -> RowsFile.write(out, rows)));
    JsonFiles.write(storage, EntryFiles.path(name), entry.json());
  }
}
