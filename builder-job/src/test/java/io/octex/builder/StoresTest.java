package io.octex.builder;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.builder.BuildReport.Outcome;
import io.octex.files.io.Location;
import io.octex.format.storage.Storage;
import io.octex.lattice.testing.Vectors;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * One location means different stores under different settings, as a bucket does by its endpoint.
 */
class StoresTest {
  private static final String INDEX = "store:/index";

  /** Keeps its files in the local folder that a setting names. */
  public static final class Store extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("store:///");
    }

    @Override
    public File pathToFile(org.apache.hadoop.fs.Path path) {
      return new File(getConf().get("fs.store.folder"), path.toUri().getPath());
    }

    @Override
    public FileStatus getFileStatus(org.apache.hadoop.fs.Path path) throws IOException {
      FileStatus local = super.getFileStatus(path);
      return new FileStatus(
          local.getLen(),
          local.isDirectory(),
          1,
          1 << 20,
          local.getModificationTime(),
          makeQualified(path));
    }

    /** Without Hadoop's native library, each call would start a process. */
    @Override
    public void setPermission(org.apache.hadoop.fs.Path path, FsPermission permission) {}
  }

  @TempDir Path folder;

  @Test
  void aWriteGoesToTheStoreOfItsOwnSettings() throws IOException {
    new Storage(INDEX, settings("a")).touch("marks/first");
    new Storage(INDEX, settings("b")).touch("marks/second");

    assertThat(folder.resolve("a/index/marks/first")).exists();
    assertThat(folder.resolve("b/index/marks/second")).exists();
    Location second = Location.parse(INDEX + "/marks/second", settings("a"));
    assertThat(second.status(settings("a"))).isEmpty();
    assertThat(second.status(settings("b"))).isPresent();
  }

  @Test
  void equalSettingsShareOneClient() throws IOException {
    Configuration ofAnotherQuery = settings("a");
    ofAnotherQuery.set("spark.sql.shuffle.partitions", "7");
    Location index = Location.parse(INDEX, settings("a"));
    FileSystem first = index.fileSystem(settings("a"));

    assertThat(index.fileSystem(ofAnotherQuery)).isSameAs(first);
  }

  @Test
  void aSessionsOwnSettingsReachItsDriverAndItsTasks() throws IOException {
    SparkSession spark = Builds.shared().newSession();
    spark.conf().set("fs.store.impl", Store.class.getName());
    spark.conf().set("fs.store.folder", folder.toString());
    Dataset<Row> rows = spark.range(20).selectExpr("id", "array(float(id), 1, 2) as v");
    rows.write().parquet(folder.resolve("rows").toString());
    Vectors.writeFbin(folder.resolve("queries.fbin"), Vectors.embeddings(5, 3, 1));

    BuildOptions options = Builds.TINY.withQueries("store:/queries.fbin");
    assertThat(new IndexBuilder(spark, options).buildFromFiles("store:/rows", INDEX).outcome())
        .isEqualTo(Outcome.PUBLISHED);
    Dataset<Row> added = spark.sql("select 77L as id, array(77f, 1, 2) as v, 'x' as note");
    assertThat(
            new DatasetUpdater(spark, INDEX, UpsertOptions.DEFAULTS).upsert(added).ignoredColumns())
        .containsExactly("note");

    IndexJoiner joiner = new IndexJoiner(spark, JoinOptions.k(1).withRecall(1));
    assertThat(joiner.join(added, INDEX).first().<Long>getList(1)).containsExactly(77L);
    assertThat(joiner.writeFromFiles("store:/rows", INDEX, "store:/hits").hits()).isEqualTo(20);
    assertThat(folder.resolve("hits/_SUCCESS")).exists();
    added.createOrReplaceTempView("added");
    Row found = spark.sql("select ids from octex_search('" + INDEX + "', TABLE(added), 1)").first();
    assertThat(found.<Long>getList(0)).containsExactly(77L);
  }

  private Configuration settings(String store) {
    Configuration hadoop = new Configuration();
    hadoop.set("fs.store.impl", Store.class.getName());
    hadoop.set("fs.store.folder", folder.resolve(store).toString());
    return hadoop;
  }
}
