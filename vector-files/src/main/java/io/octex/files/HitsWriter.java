package io.octex.files;

import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/**
 * Writes search results: JSON Lines if the name is that of a JSON file, otherwise Parquet. The
 * target does not change until {@link #commit}. For one thread.
 */
public final class HitsWriter implements Closeable {
  private final StagedFile file;
  private final HitsEncoder encoder;
  private final IdType queryIdType;
  private final IdType hitIdType;
  private boolean finished;

  private HitsWriter(StagedFile file, HitsEncoder encoder, IdType queryIdType, IdType hitIdType) {
    this.file = file;
    this.encoder = encoder;
    this.queryIdType = queryIdType;
    this.hitIdType = hitIdType;
  }

  /** Starts a file of results, and creates its folder if that is missing. */
  public static HitsWriter create(
      String location, IdType queryIdType, IdType hitIdType, Configuration hadoop)
      throws IOException {
    Location target = Location.parse(location, hadoop);
    StagedFile file = new StagedFile(target, hadoop);
    try {
      HitsEncoder encoder =
          JsonFormat.PLAIN_EXTENSIONS.stream().anyMatch(target::hasExtension)
              ? new JsonHitsEncoder(file.stream())
              : new ParquetHitsEncoder(file.stream(), queryIdType, hitIdType, hadoop);
      return new HitsWriter(file, encoder, queryIdType, hitIdType);
    } catch (IOException | RuntimeException e) {
      try (file) {
        throw e;
      }
    }
  }

  /** Appends the hits of a block of queries. */
  public void write(Ids queryIds, Hits hits) throws IOException {
    requireUnfinished();
    if (queryIds.size() != hits.queries()) {
      throw new IllegalArgumentException(
          queryIds.size() + " ids for " + hits.queries() + " queries");
    }
    if (queryIds.type() != queryIdType || hits.idType() != hitIdType) {
      throw new IllegalArgumentException(
          "expected " + queryIdType + " query ids and " + hitIdType + " hit ids");
    }
    encoder.write(queryIds, hits);
  }

  /** Ends the file and puts it in the target's place. */
  public void commit() throws IOException {
    requireUnfinished();
    finished = true;
    encoder.close();
    file.commit();
  }

  /** Discards the results unless they were committed. */
  @Override
  public void close() throws IOException {
    try (file) {
      if (!finished) {
        finished = true;
        encoder.close();
      }
    }
  }

  private void requireUnfinished() {
    if (finished) {
      throw new IllegalStateException("the writer is already committed or closed");
    }
  }
}
