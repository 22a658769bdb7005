package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RefreshErrorTest {
  /** Fails once on request, as a connector does that lacks a jar. */
  static final class Connector extends RawLocalFileSystem {
    static final AtomicBoolean FAIL_NEXT = new AtomicBoolean();

    @Override
    public FSDataInputStream open(org.apache.hadoop.fs.Path path, int bufferSize)
        throws IOException {
      if (FAIL_NEXT.getAndSet(false)) {
        throw new NoClassDefFoundError("some/Signer");
      }
      return super.open(path, bufferSize);
    }
  }

  @Test
  void anErrorInARefreshIsReportedAndNotThrown(@TempDir Path folder) throws IOException {
    Indexes indexes = new Indexes(folder);
    indexes.store("0a", Vectors.embeddings(200, 8, 1), 0, 1);
    indexes.store("0b", Vectors.embeddings(200, 8, 2), 0, 1);
    indexes.promote("0a");
    Configuration hadoop = new Configuration();
    hadoop.setClass("fs.file.impl", Connector.class, FileSystem.class);
    hadoop.setBoolean("fs.file.impl.disable.cache", true);
    OpenOptions options =
        OpenOptions.defaults()
            .withEngine(EngineChoice.CPU)
            .withRefresh(Duration.ZERO)
            .withHadoop(hadoop);

    try (OctexIndex index = OctexIndex.open(indexes.location(), options)) {
      indexes.promote("0b");
      Connector.FAIL_NEXT.set(true);
      assertThat(index.refresh().failure()).contains("some/Signer");
      assertThat(index.refresh().version().build()).isEqualTo("0b");
    }
  }
}
