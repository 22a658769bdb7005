package io.octex.files.formats;

import static io.octex.files.TestFiles.HADOOP;
import static io.octex.files.TestFiles.assertRefused;
import static io.octex.files.TestFiles.fixture;
import static io.octex.files.TestFiles.open;
import static io.octex.files.TestFiles.read;
import static io.octex.files.TestFiles.writeFlat;
import static io.octex.files.TestFiles.writeIntegers;
import static io.octex.files.TestFiles.writeNpy;
import static io.octex.files.TestFiles.writeText;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.octex.files.column.Columns;
import io.octex.files.io.DataFile;
import io.octex.files.io.Location;
import io.octex.files.io.OpenFile;
import io.octex.files.spi.Format;
import io.octex.lattice.data.InvalidInputException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded damage to one small file of each kind. */
class DamagedFilesTest {
  private static final int TRIALS = 120;
  private static final long MAX_ALLOCATION = 64 << 20;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  @TempDir static Path originals;
  @TempDir Path folder;

  /** Files that say where they end. */
  static List<Path> sealed() throws IOException {
    String header = "'descr': '<f4', 'fortran_order': %s, 'shape': (2, 3)";
    return List.of(
        writeFlat(originals.resolve("base.fbin"), 3, 1, 2, 3, 4, 5, 6),
        writeNpy(
            originals.resolve("one.npy"), 1, header.formatted("False"), ByteBuffer.allocate(24)),
        writeNpy(
            originals.resolve("two.npy"), 2, header.formatted("True"), ByteBuffer.allocate(24)),
        fixture("same/stream.arrow"),
        fixture("same/lz4.feather"),
        fixture("same/brotli.parquet"),
        fixture("same/gzip.hdf5"));
  }

  static List<Path> all() throws IOException {
    List<Path> files = new ArrayList<>(sealed());
    files.add(writeIntegers(originals.resolve("base.ivecs"), 2, 5, 6, 2, 7, 8));
    files.add(
        writeText(originals.resolve("base.jsonl"), "{\"id\": \"a\", \"v\": [1, 2.5]}\n".repeat(2)));
    files.add(writeText(originals.resolve("base.json"), "[{\"id\": 1, \"v\": [1, 2.5]}]"));
    files.add(writeText(originals.resolve("base.csv"), "id,v\na,\"[1,2.5]\"\nb,\"[3,4]\"\n"));
    files.add(fixture("same/text.arrow"));
    return files;
  }

  @ParameterizedTest
  @MethodSource("sealed")
  void everyCutIsRefusedOnOpening(Path original) throws IOException {
    byte[] whole = Files.readAllBytes(original);
    Path file = folder.resolve(original.getFileName());
    for (int length = whole.length - 1; length >= 0; length -= whole.length < 200 ? 1 : 13) {
      Files.write(file, Arrays.copyOf(whole, length));
      assertRefused(() -> open(file), file.toString(), "cut off");
    }
  }

  @ParameterizedTest
  @MethodSource("all")
  void everyChangeIsRefusedOrReadWithLittleMemory(Path original) throws IOException {
    byte[] whole = Files.readAllBytes(original);
    Path file = folder.resolve(original.getFileName());
    Random random = new Random(1);
    int refused = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      byte[] changed = whole.clone();
      for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
        changed[random.nextInt(changed.length)] = (byte) random.nextInt(256);
      }
      Files.write(file, changed);
      long before = THREADS.getCurrentThreadAllocatedBytes();
      try {
        inspect(file);
        read(file);
      } catch (InvalidInputException e) {
        assertThat(e).hasMessageContaining(file.toString()).hasMessageNotContaining("\n");
        refused++;
      }
      assertThat(THREADS.getCurrentThreadAllocatedBytes() - before)
          .as("trial %d", trial)
          .isLessThan(MAX_ALLOCATION);
    }
    assertThat(refused).isPositive();
  }

  /** On this thread, where its allocations are counted. */
  private static void inspect(Path file) throws IOException {
    Location location = Location.parse(file.toString(), HADOOP);
    DataFile data = new DataFile(location, Files.size(file));
    Format format = Formats.of(data, HADOOP);
    OpenFile.read(
        data,
        format.title(),
        HADOOP,
        open -> format.inspect(open, Columns.AUTOMATIC, Format.Role.BASE));
  }
}
