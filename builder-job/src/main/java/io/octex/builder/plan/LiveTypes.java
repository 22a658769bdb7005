package io.octex.builder.plan;

import io.octex.files.column.Columns;
import io.octex.format.IndexException;
import io.octex.format.Manifest;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import java.io.IOException;

/** Lets a build from text files keep the types of the version that it is to replace. */
public final class LiveTypes {
  private LiveTypes() {}

  /**
   * The columns to read. A first build has no types to keep, and nor has one that repairs an index.
   */
  public static Columns follow(Columns requested, Storage index) throws IOException {
    try {
      Manifest live = Version.live(index).manifest();
      return requested.following(live.idType(), live.columns());
    } catch (IndexException.NoIndex | IndexException.Missing | IndexException.Corrupt e) {
      return requested;
    }
  }
}
