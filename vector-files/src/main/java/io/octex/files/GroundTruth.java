package io.octex.files;

import io.octex.files.formats.hdf5.Hdf5Format;
import io.octex.files.formats.matrix.BigAnnFormat;
import io.octex.files.formats.matrix.Matrix;
import io.octex.files.formats.matrix.MatrixFormat;
import io.octex.files.formats.matrix.NpyFormat;
import io.octex.files.formats.matrix.VecsFormat;
import io.octex.files.io.DataFile;
import io.octex.files.io.Location;
import io.octex.files.io.OpenFile;
import io.octex.files.spi.Format;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;

/** The true nearest neighbors of a benchmark's queries, best first. Held in memory. */
public final class GroundTruth {
  private static final int MAX_IDS = 1 << 27;

  private final int queries;
  private final int k;
  private final long[] ids;

  private GroundTruth(int queries, int k, long[] ids) {
    this.queries = queries;
    this.k = k;
    this.ids = ids;
  }

  /**
   * Reads big-ann ground truth ({@code .ibin} or {@code .bin}), an HDF5 file's {@code neighbors},
   * or the integers of an {@code .ivecs} or {@code .npy} file. Distances are ignored.
   *
   * @throws InvalidInputException if the file is missing, of another kind or damaged
   */
  public static GroundTruth read(String location, Configuration hadoop) throws IOException {
    Location source = Location.parse(location, hadoop);
    DataFile file =
        source
            .status(hadoop)
            .filter(FileStatus::isFile)
            .map(DataFile::of)
            .orElseThrow(() -> source.invalid("no such file"));
    return OpenFile.read(file, "ground truth", hadoop, open -> load(open, neighbors(open)));
  }

  public int queries() {
    return queries;
  }

  /** The number of neighbors that each query has. */
  public int k() {
    return k;
  }

  public long id(int query, int rank) {
    return ids[Objects.checkIndex(query, queries) * k + Objects.checkIndex(rank, k)];
  }

  private static Matrix neighbors(OpenFile file) throws IOException {
    Location name = file.location();
    if (BigAnnFormat.IBIN.matches(name) || name.hasExtension(".bin")) {
      return BigAnnFormat.neighbors(file);
    }
    if (new Hdf5Format().matches(name)) {
      return Hdf5Format.neighbors(file);
    }
    for (MatrixFormat format : List.of(VecsFormat.IVECS, new NpyFormat())) {
      if (format.matches(name)) {
        return format.matrix(file, Format.Role.QUERIES);
      }
    }
    throw file.invalid("unknown file extension; expected one of .ibin, .bin, .ivecs, .npy, .hdf5");
  }

  private static GroundTruth load(OpenFile file, Matrix matrix) throws IOException {
    if (!matrix.element().isInteger()) {
      throw file.invalid("ground truth must hold integer ids, not floats");
    }
    long count = Math.multiplyExact(matrix.rows(), matrix.columns());
    if (count < 1 || count > MAX_IDS) {
      throw file.invalid("ground truth must hold between 1 and " + MAX_IDS + " ids, not " + count);
    }
    int k = (int) matrix.columns();
    long[] ids = new long[(int) count];
    Matrix.Rows rows = matrix.read(file, 0, matrix.rows());
    for (int start = 0; start < ids.length; start += k) {
      ByteBuffer row = rows.next();
      for (int rank = 0; rank < k; rank++) {
        ids[start + rank] = matrix.element().readInteger(row);
      }
    }
    return new GroundTruth((int) matrix.rows(), k, ids);
  }
}
