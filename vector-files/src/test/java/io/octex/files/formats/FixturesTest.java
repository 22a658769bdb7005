package io.octex.files.formats;

import static io.octex.files.TestFiles.fixture;
import static io.octex.files.TestFiles.read;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.files.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FixturesTest {
  static List<Path> sameMatrix() throws IOException {
    try (Stream<Path> files = Files.list(fixture("same"))) {
      return files.sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("sameMatrix")
  void everyFormGivesTheSameRows(Path file) throws IOException {
    TestFiles.Rows rows = read(file);
    assertThat(rows.ids()).containsExactly("0", "1", "2", "3", "4");
    assertThat(rows.values())
        .containsExactly(200, 201, 202, 203, 204, 205, 206, 207, 208, 209, 210, 211, 212, 213, 214);
  }
}
