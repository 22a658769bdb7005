package io.octex.builder;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.format.StoredFile;
import io.octex.format.history.Version;
import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/** Last night's index and tonight's input, with what an undisturbed build makes of it. */
record Nights(Path folder, String input, BuildOptions options, Version old, Version fresh) {
  static final float[][] TONIGHT = Vectors.embeddings(40, 4, 2);

  static Nights prepare(Path folder, BuildOptions options) throws IOException {
    String before = Vectors.writeFbin(folder.resolve("before.fbin"), Vectors.embeddings(40, 4, 1));
    String input = Vectors.writeFbin(folder.resolve("tonight.fbin"), TONIGHT);
    Builds.tiny(before, folder.resolve("old"), options);
    Builds.tiny(input, folder.resolve("fresh"), options);
    return new Nights(
        folder,
        input,
        options,
        Builds.soundLive(folder.resolve("old")),
        Builds.soundLive(folder.resolve("fresh")));
  }

  Path copyOfOld() throws IOException {
    Path index = Files.createTempDirectory(folder, "index");
    FileUtils.copyDirectory(folder.resolve("old").toFile(), index.toFile());
    return index;
  }

  BuildReport build(Path index) throws IOException {
    return Builds.tiny(input, FaultyFileSystem.location(index), options);
  }

  /** The index is whole, and a rerun leaves the bytes of the undisturbed build live. */
  void assertRecovers(Path index) throws IOException {
    FaultyFileSystem.hook = FaultyFileSystem.Hook.NONE;
    assertThat(Builds.soundLive(index).manifest()).isIn(old.manifest(), fresh.manifest());
    build(index);
    assertFresh(index);
  }

  void assertFresh(Path index) throws IOException {
    assertThat(Builds.soundLive(index).manifest()).isEqualTo(fresh.manifest());
    for (StoredFile file : fresh.manifest().files()) {
      assertThat(index.resolve(file.path()))
          .hasSameBinaryContentAs(folder.resolve("fresh").resolve(file.path()));
    }
  }
}
