package io.octex.server;

import static io.octex.server.Client.search;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.octex.server.http.ServerLimits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One shard group cannot load an upsert, so the router has no newer state to move to. */
class StuckGroupTest {
  static final class WithoutUpsertedRows extends RawLocalFileSystem {
    @Override
    public FSDataInputStream open(org.apache.hadoop.fs.Path path, int buffer) throws IOException {
      if (path.getName().endsWith("-rows.arrow")) {
        throw new IOException("no space left");
      }
      return super.open(path, buffer);
    }
  }

  @Test
  void theRouterHidesWhatIsDeletedLater(@TempDir Path folder) throws Exception {
    Grid grid = new Grid(folder);
    grid.publish(20, 2);
    Configuration hadoop = new Configuration();
    hadoop.setClass("fs.file.impl", WithoutUpsertedRows.class, FileSystem.class);
    hadoop.setBoolean("fs.file.impl.disable.cache", true);
    try (TestRouter router = new TestRouter().serve(folder, "0/2")) {
      TestServer stuck = new TestServer(ServerLimits.DEFAULT, null);
      router.backends.add(stuck.load(folder, TestRouter.options("1/2").withHadoop(hadoop)));
      router.urls.add("http://127.0.0.1:" + stuck.port());
      router.ready();
      grid.upsert(new int[] {200}, new int[] {1});
      router.backends.forEach(backend -> backend.index.refresh());

      grid.delete(IntStream.range(0, 18).toArray());
      router.backends.forEach(backend -> backend.index.refresh());

      assertThat(stuck.index.status().failure()).contains("no space left");
      Client.Reply reply =
          router.ask(search("{'vector': " + Arrays.toString(Grid.ROWS[0]) + ", 'k': 30}"));
      assertThat(reply.json().at("/results/0/ids"))
          .map(JsonNode::asText)
          .containsExactlyInAnyOrder(grid.id(18), grid.id(19));
    }
  }
}
