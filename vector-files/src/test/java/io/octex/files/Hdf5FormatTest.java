package io.octex.files;

import static io.octex.files.TestFiles.HADOOP;
import static io.octex.files.TestFiles.assertRefused;
import static io.octex.files.TestFiles.fixture;
import static io.octex.files.TestFiles.read;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.data.Metric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class Hdf5FormatTest {
  private static final String BENCHMARK = fixture("benchmark.hdf5").toString();
  private static final String UNFINISHED = fixture("unfinished.hdf5").toString();

  @Test
  void takesTrainForTheBaseAndTestForQueries() throws IOException {
    assertThat(read(Path.of(BENCHMARK)).values()).hasSize(15).startsWith(200, 201);
    assertThat(read(queries(BENCHMARK)).values()).containsExactly(-200, -201, -202);
    assertRefused(
        () -> queries(fixture("same/gzip.hdf5").toString()), "no dataset 'test'", "train");
  }

  @Test
  void givesTheStatedMetric() throws IOException {
    assertThat(VectorFiles.statedMetric(BENCHMARK, HADOOP)).contains(Metric.COSINE);
    assertThat(VectorFiles.statedMetric(fixture("same").toString(), HADOOP)).isEmpty();
    assertRefused(() -> VectorFiles.statedMetric(UNFINISHED, HADOOP), "jaccard", "--metric");
  }

  @Test
  void doesNotTakeUnwrittenRowsForZeros() {
    assertRefused(() -> read(Path.of(UNFINISHED)), "unfinished.hdf5", "cut off");
    assertRefused(() -> queries(UNFINISHED), "'test'", "not in the file");
  }

  @Test
  void saysHowToSaveAFileThatIsTooNew() {
    assertRefused(() -> read(fixture("version-2.hdf5")), "version-2.hdf5", "libver");
  }

  @Test
  void refusesChunksThatTheLibraryWouldShuffle() {
    assertRefused(() -> read(fixture("growing-columns.hdf5")), "'train'", "maxshape");
  }

  @Test
  void refusesAChunkThatSkipsAFilter() {
    assertRefused(
        () -> read(fixture("unshuffled-chunk.hdf5")), "'train'", "skip some of its filters");
  }

  @Test
  void refusesAChunkThatFailsItsChecksum(@TempDir Path folder) throws IOException {
    byte[] bytes = Files.readAllBytes(fixture("same/lzf-checksum.h5"));
    int firstValue = new String(bytes, ISO_8859_1).indexOf("\u00c8\u00c9\u00ca");
    bytes[firstValue]++;
    Path file = Files.write(folder.resolve("changed.h5"), bytes);

    assertRefused(() -> read(file), "changed.h5", "fails its checksum");
  }

  private static VectorInput queries(String location) throws IOException {
    return VectorFiles.openQueries(location, Columns.AUTOMATIC, HADOOP);
  }
}
