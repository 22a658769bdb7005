package io.octex.python;

import io.octex.builder.upsert.FileUpsert;
import io.octex.files.column.Columns;
import io.octex.files.ids.IdFiles;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.format.upsert.DeleteWriter;
import io.octex.format.upsert.UpsertRequest;
import io.octex.format.upsert.UpsertWriter;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Upserts and deletes from files, in Python's process. Each job's result is a report as JSON. */
public final class FileChanges {

  private record Deleted(@Nullable String name, int ids, @Nullable Integer absent) {}

  private static Map.@Nullable Entry<List<?>, UpsertWriter> lastWriter;

  private FileChanges() {}

  public static Job upsert(String arguments) throws IOException {
    Arguments given = new Arguments(arguments);
    return Job.start("upsert", Job.NEW_THREAD, progress -> Arguments.toJson(upsert(given)));
  }

  public static Job delete(String arguments) throws IOException {
    Arguments given = new Arguments(arguments);
    return Job.start("delete", Job.NEW_THREAD, progress -> Arguments.toJson(delete(given)));
  }

  private static UpsertWriter.Result upsert(Arguments given) throws IOException {
    Configuration hadoop = given.hadoop(new Configuration());
    Columns columns =
        new Columns(given.text("id_column").orElse(null), given.text("vector_column").orElse(null));
    return FileUpsert.write(
        writerFor(given, hadoop),
        given.text("label").orElseThrow(),
        given.text("data").orElse(null),
        columns,
        given.text("delete_ids").orElse(null),
        given
            .text("writer")
            .map(name -> new UpsertRequest.Batch(name, given.longInteger("batch").orElseThrow()))
            .orElse(null),
        hadoop);
  }

  /** A writer keeps what it has read of the log, so a loop of upserts reads only what is new. */
  private static synchronized UpsertWriter writerFor(Arguments given, Configuration hadoop)
      throws IOException {
    Storage storage = new Storage(given.index(), hadoop);
    List<?> key = List.of(storage.location(), given.values("hadoop"));
    if (lastWriter == null
        || !lastWriter.getKey().equals(key)
        || !lastWriter.getValue().isOfThisIndex()) {
      lastWriter = Map.entry(key, new UpsertWriter(storage));
    }
    return lastWriter.getValue();
  }

  private static Deleted delete(Arguments given) throws IOException {
    Configuration hadoop = given.hadoop(new Configuration());
    Version live = Version.live(new Storage(given.index(), hadoop));
    String file = given.text("ids").orElseThrow();
    Ids ids = IdFiles.read(file, live.manifest().idType(), hadoop);
    if (ids.size() == 0) {
      return new Deleted(null, 0, 0);
    }
    String name =
        DeleteWriter.write(live, file, ids)
            .orElseThrow(
                () ->
                    new IOException(
                        "nothing is deleted: a build in which these ids mean other rows has just gone live"))
            .name();
    try {
      return new Deleted(name, ids.size(), DeleteWriter.absent(live, ids).size());
    } catch (IOException e) {
      return new Deleted(name, ids.size(), null); // The delete is stored, so it has not failed.
    }
  }
}
