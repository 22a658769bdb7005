package io.octex.python;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.format.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedCopiesTest {
  @Test
  void onlyTemporaryFilesAreCopiedAndOnlyForAWhile(@TempDir Path folder) throws IOException {
    Path original = Files.writeString(folder.resolve("rows.arrow"), "rows");
    Path index = folder.resolve("an index");
    Storage storage = new Storage(index.toString(), new Configuration());
    Path copy;
    try (SharedCopies copies = new SharedCopies(storage, List.of("file:" + original))) {
      assertThat(copies.shared("s3a://bucket/rows")).isEqualTo("s3a://bucket/rows");
      copy = Path.of(copies.shared("file:" + original).toString().replace("file:", ""));
      assertThat(copy).startsWith(index).hasContent("rows");
      assertThat(copies.aboutOriginals(copy + ", id 3: NaN")).isEqualTo(original + ", id 3: NaN");
      Thread.currentThread().interrupt();
    }
    assertThat(copy).doesNotExist();
    assertThat(original).exists();
  }

  @Test
  void aPruneRemovesTheCopyOfAKilledDriver(@TempDir Path folder) throws IOException {
    String original = "file:" + Files.writeString(folder.resolve("7"), "rows");
    Storage storage = new Storage(folder.resolve("index").toString(), new Configuration());
    Object shared = new SharedCopies(storage, List.of(original)).shared(original);
    Path copy = Path.of(shared.toString().replace("file:", ""));

    storage.deleteAbandonedWrites(Instant.now());
    assertThat(copy).exists();
    storage.deleteAbandonedWrites(Instant.now().plus(Duration.ofDays(2)));
    assertThat(copy).doesNotExist();
  }
}
