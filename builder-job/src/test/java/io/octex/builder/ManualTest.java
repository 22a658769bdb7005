package io.octex.builder;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.runtime.OctexIndex;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's Java examples for Spark as they are written, with a folder for the bucket. */
class ManualTest {
  private static final String PROGRAM =
      """
      import io.octex.builder.*;
      import io.octex.lattice.data.Metric;
      import org.apache.spark.sql.*;
      import org.apache.spark.sql.streaming.StreamingQuery;
      public class Example {
        public static long run(SparkSession spark, Dataset<Row> embeddings, Dataset<Row> changes)
            throws Exception {
          Dataset<Row> users = embeddings;
          %s
          try {
            query.processAllAvailable();
          } finally {
            query.stop();
          }
          return pairs.where("query = ids").count();
        }
      }
      """;

  @Test
  void theExamplesBuildAnIndexJoinWithItAndFeedIt(@TempDir Path folder) throws Exception {
    String examples =
        (example("building", 1) + example("joining", 1) + example("changing", 2))
            .replace("s3a://vectors", folder.toString());
    Path source = Files.writeString(folder.resolve("Example.java"), PROGRAM.formatted(examples));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();

    SparkSession spark = Builds.shared();
    Dataset<Row> rows = spark.sql("select id, array(1, id, id * id) as embedding from range(30)");
    Path feed = Files.createDirectory(folder.resolve("feed"));
    Files.writeString(
        feed.resolve("0.json"),
        """
        {"id": 0, "gone": true}
        {"id": 30, "embedding": [1, -1, 0], "gone": false}
        """);
    Dataset<Row> changes =
        spark
            .readStream()
            .schema("id long, embedding array<float>, gone boolean")
            .json(feed.toString());
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      Object foundThemselves =
          loader
              .loadClass("Example")
              .getMethod("run", SparkSession.class, Dataset.class, Dataset.class)
              .invoke(null, spark, rows, changes);
      assertThat(foundThemselves).isEqualTo(30L);
    }
    try (OctexIndex index = OctexIndex.open(folder.resolve("index").toString())) {
      assertThat(index.search(new float[] {1, 0, 0}, 1).hits().id(0, 0)).isEqualTo(30);
    }
  }

  private static String example(String page, int number) throws IOException {
    return Files.readString(Path.of("../docs", page + ".md"))
        .split("```java", -1)[number]
        .split("```", 2)[0];
  }
}
