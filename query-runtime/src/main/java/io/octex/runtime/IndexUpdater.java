package io.octex.runtime;

import io.octex.format.storage.Storage;
import io.octex.format.upsert.UpsertWriter;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * Adds, replaces and deletes rows of an index between its builds. It needs no GPU, and reads none
 * of the built rows. Readers see a change at their next refresh. Keep one for many upserts; it is
 * safe for many threads, and beside writers in other processes.
 *
 * <pre>{@code
 * IndexUpdater updater = new IndexUpdater("s3a://bucket/index");
 * updater.upsert(Upsert.of(ids, vectors).withColumn("price", prices).withLabel("minilm-v2"));
 * }</pre>
 */
public final class IndexUpdater {
  private final UpsertWriter writer;

  public IndexUpdater(String index) throws IOException {
    this(index, new Configuration());
  }

  /** Takes the settings of the file system that holds the index. */
  public IndexUpdater(String index, Configuration hadoop) throws IOException {
    writer = new UpsertWriter(new Storage(index, hadoop));
  }

  /**
   * Stores all of an upsert or none of it.
   *
   * @throws IllegalArgumentException if a row is bad, the label is another model's, or too many
   *     changes are pending; nothing is stored then
   * @throws IOException if the storage failed; the upsert may be stored or not, so repeat it
   */
  public UpsertReport upsert(Upsert upsert) throws IOException {
    UpsertWriter.Result result = writer.write(upsert.request(writer.target(upsert.label())));
    return new UpsertReport(
        result.rows(),
        result.deletes(),
        result.repeated(),
        result.time(),
        result.pending(),
        result.limit(),
        result.mergeFailure(),
        List.of());
  }
}
