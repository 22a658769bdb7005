package io.octex.files.formats.hdf5;

import io.jhdf.HdfFile;
import io.jhdf.api.Attribute;
import io.jhdf.api.Dataset;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.api.dataset.ContiguousDataset;
import io.jhdf.nio.FileChannelFromSeekableByteChannel;
import io.jhdf.object.datatype.DataType;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.FloatingPoint;
import io.jhdf.object.datatype.OrderedDataType;
import io.octex.files.column.ColumnChoice;
import io.octex.files.column.Columns;
import io.octex.files.column.InputColumn;
import io.octex.files.formats.matrix.Matrix;
import io.octex.files.formats.matrix.NumberType;
import io.octex.files.io.OpenFile;
import io.octex.files.row.IdKind;
import io.octex.files.spi.Format;
import io.octex.files.spi.Piece;
import io.octex.files.value.MatchedColumns;
import io.octex.lattice.data.Metric;
import io.octex.lattice.data.OptionName;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;

/** HDF5 with a dataset of vectors and, optionally, one of ids. */
public final class Hdf5Format implements Format {
  /** Tells IEEE half precision from bfloat16. */
  private static final int FLOAT16_EXPONENT_BITS = 5;

  @Override
  public String title() {
    return "HDF5";
  }

  @Override
  public List<String> extensions() {
    return List.of(".hdf5", ".h5");
  }

  @Override
  public Optional<Contents> inspect(OpenFile file, Columns columns, Role role) throws IOException {
    Hdf5Datasets datasets = new Hdf5Datasets(file, open(file));
    InputColumn vectors = datasets.vectors(columns.vector(), role == Role.BASE ? "train" : "test");
    Matrix matrix = matrix(file, datasets.get(vectors));
    if (matrix.rows() == 0) {
      return Optional.empty();
    }
    file.location().checkDimension(matrix.columns());
    Optional<InputColumn> id = datasets.ids(columns.id(), vectors);
    Optional<Dataset> ids = id.map(datasets::get);
    MatchedColumns values = datasets.values(columns);
    List<Piece> pieces = datasets.withValues(columns, vectors, matrix.pieces());
    return Optional.of(
        new Contents(
            OptionalInt.of((int) matrix.columns()),
            ids.map(Hdf5Ids::kindOf).orElse(IdKind.POSITIONS),
            new ColumnChoice.Chosen(vectors, id).names(),
            ids.map(found -> Hdf5Entries.attach(file, found, pieces, Hdf5Ids::read)).orElse(pieces),
            values));
  }

  public static Matrix neighbors(OpenFile file) throws IOException {
    Hdf5Datasets datasets = new Hdf5Datasets(file, open(file));
    return matrix(file, datasets.get(datasets.named("neighbors", "")));
  }

  public static Optional<Metric> metric(OpenFile file) throws IOException {
    Attribute attribute = open(file).getAttribute("distance");
    if (attribute == null) {
      return Optional.empty();
    }
    String stated = String.valueOf(attribute.getData()).toLowerCase(Locale.ROOT);
    String name =
        switch (stated) {
          case "euclidean" -> "l2";
          case "angular", "normalized" -> "cosine";
          case "dot" -> "ip";
          default -> stated;
        };
    for (Metric metric : Metric.values()) {
      if (metric.toString().equals(name)) {
        return Optional.of(metric);
      }
    }
    throw file.invalid(
        "the file's metric, " + stated + ", is not offered; choose one with " + OptionName.METRIC);
  }

  private static HdfFile open(OpenFile file) throws IOException {
    // This needs no closing: its only resource is the stream, which the OpenFile closes.
    HdfFile root = new HdfFile(new FileChannelFromSeekableByteChannel(file.bytes()));
    long promised = root.getHdfBackingStorage().getSuperblock().getEndOfFileAddress();
    if (promised > file.length()) {
      throw file.invalid(
          "the file is cut off: its header promises "
              + promised
              + " bytes, but it has "
              + file.length());
    }
    return root;
  }

  /** A dataset for a task to read. The file may have been replaced since it was inspected. */
  static Dataset reopen(OpenFile file, String path) throws IOException {
    Dataset dataset = open(file).getDatasetByPath(path);
    Hdf5Filters.check(file, dataset);
    return dataset;
  }

  /** Refuses a dataset with rows whose values are missing or cannot be unpacked. */
  static void requireValues(OpenFile file, Dataset dataset) {
    Hdf5Filters.check(file, dataset);
    if (dataset.getDimensionsAsLong()[0] > 0 && dataset.isEmpty()) {
      throw file.invalid(
          "'" + dataset.getName() + "' has a shape, but its values are not in the file");
    }
  }

  private static Matrix matrix(OpenFile file, Dataset dataset) {
    String name = dataset.getName();
    String path = dataset.getPath();
    long[] shape = dataset.getDimensionsAsLong();
    if (shape.length != 2 || shape[0] < 0) {
      throw file.invalid(
          "'" + name + "' has shape " + Arrays.toString(shape) + ", not [rows, dimension]");
    }
    NumberType element =
        elementOf(dataset.getDataType())
            .orElseThrow(
                () ->
                    file.invalid(
                        "'" + name + "' does not hold floats or integers of up to 64 bits"));
    requireValues(file, dataset);
    Matrix.Layout layout;
    if (dataset instanceof ContiguousDataset contiguous) {
      long offset = dataset.getHdfFile().getUserBlockSize() + contiguous.getDataAddress();
      BigInteger end = Matrix.end(offset, shape[0], shape[1], element.bytes());
      if (end.compareTo(BigInteger.valueOf(file.length())) > 0) {
        throw Matrix.mismatch(file, shape[0], shape[1], end);
      }
      layout = Matrix.rowMajor(offset);
    } else if (dataset instanceof ChunkedDataset chunked) {
      Hdf5Chunks.check(file, chunked, element);
      layout = (opened, matrix) -> Hdf5Chunks.bands((ChunkedDataset) reopen(opened, path), matrix);
    } else {
      throw file.invalid("'" + name + "' is neither contiguous nor chunked");
    }
    boolean bigEndian =
        ((OrderedDataType) dataset.getDataType()).getByteOrder().equals(ByteOrder.BIG_ENDIAN);
    return new Matrix(shape[0], shape[1], element, bigEndian, layout);
  }

  static Optional<NumberType> elementOf(DataType type) {
    if (type instanceof FixedPoint integer) {
      return NumberType.of(integer.isSigned() ? 'i' : 'u', type.getSize());
    }
    return type instanceof FloatingPoint real
            && (type.getSize() > 2 || real.getExponentSize() == FLOAT16_EXPONENT_BITS)
        ? NumberType.of('f', type.getSize())
        : Optional.empty();
  }
}
