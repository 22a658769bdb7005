package io.octex.cli.python;

import io.octex.builder.upsert.FileUpsert;
import io.octex.files.column.Columns;
import io.octex.files.ids.IdFiles;
import io.octex.format.Manifest;
import io.octex.format.changes.DeleteWriter;
import io.octex.format.changes.UpsertRequest;
import io.octex.format.changes.UpsertWriter;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Upserts and deletes from files, in Python's process. Each job's result is a report as JSON. */
public final class FileChanges {
  /** The fields of Python's {@code UpsertReport}. */
  record Upserted(
      int rows,
      int deletes,
      boolean repeated,
      long pending,
      int limit,
      @Nullable String mergeFailure,
      List<String> ignoredColumns) {}

  private record Deleted(@Nullable String name, int ids, @Nullable Integer absent) {}

  private FileChanges() {}

  public static Job upsert(String arguments) throws IOException {
    Arguments given = new Arguments(arguments);
    return Job.start("upsert", Job.NEW_THREAD, progress -> Arguments.toJson(upsert(given)));
  }

  public static Job delete(String arguments) throws IOException {
    Arguments given = new Arguments(arguments);
    return Job.start("delete", Job.NEW_THREAD, progress -> Arguments.toJson(delete(given)));
  }

  private static Upserted upsert(Arguments given) throws IOException {
    Configuration hadoop = given.hadoop(new Configuration());
    UpsertWriter log = new UpsertWriter(new Storage(given.index(), hadoop));
    String label = given.text("label").orElseThrow();
    Manifest live = log.target(label);
    Columns columns = Columns.AUTOMATIC;
    columns = given.text("id_column").map(columns::withId).orElse(columns);
    columns = given.text("vector_column").map(columns::withVector).orElse(columns);
    Optional<String> input = given.text("data");
    Optional<String> deleted = given.text("delete_ids");
    FileUpsert read =
        input.isEmpty()
            ? FileUpsert.none(live)
            : FileUpsert.read(input.get(), columns, live, hadoop);
    UpsertWriter.Result result =
        log.write(
            new UpsertRequest(
                input.or(() -> deleted).orElse("data"),
                label,
                read.rows(),
                deleted.isEmpty()
                    ? new Ids(live.idType())
                    : IdFiles.read(deleted.get(), live.idType(), hadoop),
                given
                    .text("writer")
                    .map(
                        writer ->
                            new UpsertRequest.Batch(
                                writer, given.longInteger("batch").orElseThrow()))
                    .orElse(null)));
    return new Upserted(
        result.rows(),
        result.deletes(),
        result.repeated(),
        result.pending(),
        result.limit(),
        result.mergeFailure(),
        read.ignoredColumns());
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
