package io.octex.builder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** An index of three shards with columns, which is built once for the tests of joins. */
public final class Catalog {
  public static final int ROWS = 1000;

  /** Whole numbers make the distances exact. The last twenty rows are twins of the first. */
  public static final String SQL =
      """
      SELECT id, transform(sequence(1, 8), i -> float(pmod(hash(id %% %d, i), 100))) AS embedding,
        concat('t', id %% 7) AS tenant, int(id %% 100) AS price, concat('text ', id) AS text
      FROM range(%d)
      """
          .formatted(ROWS - 20, ROWS);

  private static @Nullable String index;

  private Catalog() {}

  public static Dataset<Row> rows() {
    return Builds.shared().sql(SQL);
  }

  public static synchronized String index() throws IOException {
    if (index == null) {
      Path folder = Files.createTempDirectory(Path.of("target"), "catalog").toAbsolutePath();
      new IndexBuilder(
              Builds.shared(),
              Builds.TINY.withShards(3).withColumns(List.of("tenant", "price", "text")))
          .build(rows(), folder.toString());
      index = folder.toString();
    }
    return index;
  }

  /** How many jobs the shared Spark has started. */
  public static int jobs() {
    return Builds.shared().sparkContext().dagScheduler().numTotalJobs();
  }
}
