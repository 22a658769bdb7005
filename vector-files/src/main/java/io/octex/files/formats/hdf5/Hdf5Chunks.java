package io.octex.files.formats.hdf5;

import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.dataset.chunked.Chunk;
import io.jhdf.dataset.chunked.ChunkedDatasetV4;
import io.jhdf.exceptions.HdfFilterException;
import io.jhdf.filter.FilterManager;
import io.jhdf.filter.FletcherChecksumFilter;
import io.jhdf.filter.PipelineFilterWithData;
import io.octex.files.formats.matrix.Matrix;
import io.octex.files.formats.matrix.NumberType;
import io.octex.files.io.OpenFile;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.MethodUtils;

/** Reads a chunked HDF5 dataset. The library's own slices give zeros for an unwritten chunk. */
final class Hdf5Chunks {
  /** The most that a task unpacks at once: all the chunks that hold a row. */
  private static final int MAX_BAND_BYTES = 256 << 20;

  private static final long UNLIMITED = -1;

  static {
    FilterManager.addFilter(new Hdf5Checksum());
  }

  private Hdf5Chunks() {}

  static void check(OpenFile file, ChunkedDataset dataset, NumberType element) {
    String name = "'" + dataset.getName() + "'";
    long[] shape = dataset.getDimensionsAsLong();
    int[] chunk = dataset.getChunkDimensions();
    BigInteger band = Matrix.end(0, chunk[0], Math.max(chunk[1], shape[1]), element.bytes());
    if (band.compareTo(BigInteger.valueOf(MAX_BAND_BYTES)) > 0) {
      throw file.invalid(
          name + " has chunks of " + chunk[0] + " rows; save it with fewer rows to a chunk");
    }
    checkLayout(file, dataset);
    if (shape[0] > 0) {
      // This fails if the shape promises more rows than were written.
      dataset.getRawChunkBuffer(
          new int[] {Math.toIntExact((shape[0] - 1) / chunk[0] * chunk[0]), 0});
    }
  }

  /** Ids and columns are read as the library's slices, so every chunk must be there. */
  static void checkEntries(OpenFile file, ChunkedDataset dataset) {
    checkLayout(file, dataset);
    long chunks =
        -Math.floorDiv(-dataset.getDimensionsAsLong()[0], dataset.getChunkDimensions()[0]);
    if (chunks(dataset).size() < chunks) {
      throw file.invalid("'" + dataset.getName() + "' is cut off: some rows were never written");
    }
  }

  private static void checkLayout(OpenFile file, ChunkedDataset dataset) {
    String name = "'" + dataset.getName() + "'";
    long[] shape = dataset.getDimensionsAsLong();
    // Unless both axes are unlimited, HDF5's newer layout numbers chunks by the dataset's maximum
    // shape. jHDF numbers them by its current shape, and would return the wrong chunks.
    long[] largest = dataset.getMaxSize();
    if (dataset instanceof ChunkedDatasetV4
        && shape.length == 2
        && largest[1] != shape[1]
        && (largest[0] != UNLIMITED || largest[1] != UNLIMITED)) {
      throw file.invalid(name + " has room for more columns; save it without them in its maxshape");
    }
    if (shape[0] > 0 && skipsFilters(dataset)) {
      throw file.invalid(
          name + " has chunks that skip some of its filters; read it and save it again");
    }
  }

  static Matrix.Bands bands(ChunkedDataset dataset, Matrix matrix) {
    int chunkRows = dataset.getChunkDimensions()[0];
    int size = matrix.element().bytes();
    int chunkRowBytes = dataset.getChunkDimensions()[1] * size;
    int rowBytes = matrix.rowBytes();
    return (first, most) -> {
      int skipped = (int) (first % chunkRows);
      int rows = (int) Math.min(most, chunkRows - skipped);
      byte[] band = new byte[rows * rowBytes];
      for (int start = 0; start < rowBytes; start += chunkRowBytes) {
        byte[] chunk =
            dataset.getDecompressedChunk(new int[] {(int) first - skipped, start / size});
        int width = Math.min(chunkRowBytes, rowBytes - start);
        for (int row = 0; row < rows; row++) {
          System.arraycopy(
              chunk, (skipped + row) * chunkRowBytes, band, row * rowBytes + start, width);
        }
      }
      return ByteBuffer.wrap(band);
    };
  }

  /**
   * Whether some chunk was stored without one of the dataset's filters. jHDF ignores a chunk's
   * filter mask and applies them all, which gives wrong values. LZF is the exception: it is skipped
   * for chunks that it does not shrink, and jHDF handles that.
   */
  private static boolean skipsFilters(ChunkedDataset dataset) {
    List<PipelineFilterWithData> filters = dataset.getFilters();
    return chunks(dataset).stream()
        .flatMapToInt(chunk -> ((Chunk) chunk).getFilterMask().stream())
        .anyMatch(bit -> bit < filters.size() && filters.get(bit).getId() != Hdf5Filters.LZF);
  }

  private static Collection<?> chunks(ChunkedDataset dataset) {
    Object lookup = Failable.get(() -> MethodUtils.invokeMethod(dataset, true, "getChunkLookup"));
    return ((Map<?, ?>) lookup).values();
  }

  /**
   * HDF5's fletcher32 filter. jHDF's own neither verifies the checksum nor strips it from the
   * chunk, so the next filter takes it for a value and misplaces all the others.
   */
  private static final class Hdf5Checksum extends FletcherChecksumFilter {
    private static final int MODULUS = 0xffff;

    @Override
    public byte[] decode(byte[] stored, int[] settings) {
      int length = stored.length - Integer.BYTES;
      int sum = 0;
      int sumOfSums = 0;
      for (int i = 0; i < length; i += 2) {
        int low = i + 1 < length ? Byte.toUnsignedInt(stored[i + 1]) : 0;
        sum = (sum + (Byte.toUnsignedInt(stored[i]) << Byte.SIZE) + low) % MODULUS;
        sumOfSums = (sumOfSums + sum) % MODULUS;
      }
      ByteBuffer stated = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN).position(length);
      if (stated.getChar() % MODULUS != sum || stated.getChar() % MODULUS != sumOfSums) {
        throw new HdfFilterException("a chunk fails its checksum");
      }
      return Arrays.copyOf(stored, length);
    }
  }
}
