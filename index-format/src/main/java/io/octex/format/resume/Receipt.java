package io.octex.format.resume;

import io.octex.format.PartFiles;
import io.octex.format.StoredFile;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.column.Column;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one finished step of a build made.
 *
 * @param files none for a calibration, and for a part that got no rows
 * @param rows a part's distinct vectors
 * @param ids a part's ids
 * @param calibration a shard's, for that step only
 */
public record Receipt(List<StoredFile> files, int rows, long ids, @Nullable Calibration calibration)
    implements Serializable {
  public static Receipt of(StoredFile... files) {
    return new Receipt(List.of(files), 0, 0, null);
  }

  public static Receipt of(Calibration calibration) {
    return new Receipt(List.of(), 0, 0, calibration);
  }

  public StoredFile file() {
    return files.get(0);
  }

  public PartFiles part(List<Column> columns) {
    return PartFiles.of(files, columns);
  }
}
