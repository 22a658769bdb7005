package io.octex.format.tables;

import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** A file with one column of ids, as a delete has. */
public final class IdsFile {
  private static final String COLUMN = "id";
  private static final int BATCH_IDS = 1 << 13;

  private IdsFile() {}

  public static void write(OutputStream out, String build, Ids ids) throws IOException {
    try (ArrowOutput arrow =
        new ArrowOutput(out, build, Fields.plain(COLUMN, Fields.of(ids.type())))) {
      for (int first = 0; first < ids.size(); first += BATCH_IDS) {
        int end = Math.min(ids.size(), first + BATCH_IDS);
        IdColumn.write(arrow, ids, first, end);
        arrow.endBatch(end - first);
      }
      arrow.finish();
    }
  }

  public static Ids read(InputStream in, IdType type) throws IOException {
    Ids ids = new Ids(type);
    ArrowInput.forEachBatch(in, batch -> ids.addAll(IdColumn.read(batch.column(COLUMN), type)));
    return ids;
  }
}
