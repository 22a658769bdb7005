package io.octex.files.formats.hdf5;

import static io.octex.files.TestFiles.HADOOP;
import static io.octex.files.TestFiles.assertRefused;
import static io.octex.files.TestFiles.fixture;
import static io.octex.files.TestFiles.open;
import static io.octex.files.TestFiles.read;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.files.GroundTruth;
import io.octex.files.TestFiles;
import io.octex.files.VectorFiles;
import io.octex.files.VectorInput;
import io.octex.files.column.Columns;
import io.octex.lattice.data.Metric;
import io.octex.lattice.data.OptionName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Hdf5FormatTest {
  private static final String BENCHMARK = fixture("benchmark.hdf5").toString();
  private static final Path IDS = fixture("ids.h5");
  private static final String UNFINISHED = fixture("unfinished.hdf5").toString();

  @Test
  void takesTrainForTheBaseAndTestForQueries() throws IOException {
    assertThat(read(Path.of(BENCHMARK)).values()).hasSize(15).startsWith(200, 201);
    assertThat(read(queries(BENCHMARK)).values()).containsExactly(-200, -201, -202);
    assertRefused(
        () -> queries(fixture("same/gzip.hdf5").toString()), "no dataset 'test'", "train");
  }

  @Test
  void takesDatasetsByName() throws IOException {
    for (String name : List.of("other/title", "/other/title", "other.title")) {
      VectorInput input = open(IDS, "ids", name);
      assertThat(read(input).values()).hasSize(15).startsWith(-200, -201);
      assertThat(input.vectorColumn()).isEqualTo("other.title");
      assertThat(input.idColumn()).isEqualTo("ids");
    }
    assertRefused(() -> open(IDS, "", "gone"), "no column 'gone'", "train (float32 [5, 3])");
  }

  @ParameterizedTest
  @CsvSource({
    "ids, 1000 1001 1002 1003 1004",
    "column, 1000 1001 1002 1003 1004",
    "floats, 1000 1001 1004",
    "other/names, a bb é d e",
    "fixed, a bb d e",
    "large, 18446744073709551611 18446744073709551612 18446744073709551613 18446744073709551614 18446744073709551615"
  })
  void readsIdsFromADataset(String dataset, String expected) throws IOException {
    TestFiles.Rows rows = read(open(IDS, dataset, null));
    assertThat(String.join(" ", rows.ids())).isEqualTo(expected);
    assertThat(rows.badRows()).hasSize(5 - rows.ids().size());
  }

  @Test
  void doesNotDropOrInventIds() throws IOException {
    assertRefused(() -> open(IDS), "could be in ids (int32 [5])", OptionName.ID_COLUMN.toString());
    assertRefused(() -> open(IDS, "short", null), "short (int64 [2])", "an id for each row");
    assertRefused(() -> open(IDS, "holes", null), "'holes'", "never written");
    assertThat(read(queries(IDS.toString())).ids()).containsExactly("0");
  }

  @Test
  void refusesOtherFiltersOnOpening() {
    Path file = fixture("filters.h5");
    assertRefused(() -> open(file), "'train' uses the filter LZ4", "gzip, lzf");
    assertRefused(() -> queries(file.toString()), "'test' uses the filter bitshuffle");
    assertRefused(
        () -> GroundTruth.read(file.toString(), HADOOP), "'neighbors' uses the filter LZ4");
    assertRefused(() -> open(file, "", "scaled"), "scale-offset");
    assertRefused(() -> open(IDS, "packed", null), "'packed' uses the filter LZ4");
  }

  @Test
  void givesTheStatedMetric() throws IOException {
    assertThat(VectorFiles.statedMetric(BENCHMARK, HADOOP)).contains(Metric.COSINE);
    assertThat(VectorFiles.statedMetric(fixture("same").toString(), HADOOP)).isEmpty();
    assertRefused(
        () -> VectorFiles.statedMetric(UNFINISHED, HADOOP),
        "jaccard",
        OptionName.METRIC.toString());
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
