package io.octex.files;

import io.jhdf.HdfFile;
import io.jhdf.api.Attribute;
import io.jhdf.api.Dataset;
import io.jhdf.api.Node;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.api.dataset.ContiguousDataset;
import io.jhdf.exceptions.HdfException;
import io.jhdf.exceptions.UnsupportedHdfException;
import io.jhdf.nio.FileChannelFromSeekableByteChannel;
import io.jhdf.object.datatype.DataType;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.FloatingPoint;
import io.jhdf.object.datatype.OrderedDataType;
import io.octex.lattice.data.Metric;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** HDF5 as ann-benchmarks lays it out: {@code train}, {@code test} and {@code neighbors}. */
final class Hdf5Format implements MatrixFormat {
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
  public Matrix matrix(OpenFile file, Role role) throws IOException {
    return dataset(file, role == Role.BASE ? "train" : "test");
  }

  static Matrix neighbors(OpenFile file) throws IOException {
    return dataset(file, "neighbors");
  }

  static Optional<Metric> metric(OpenFile file) throws IOException {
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
        "the file's metric, " + stated + ", is not offered; choose one with --metric");
  }

  private static HdfFile open(OpenFile file) throws IOException {
    // The library holds nothing but the bytes, which the file closes.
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

  private static Matrix dataset(OpenFile file, String name) throws IOException {
    HdfFile root = open(file);
    Map<String, Node> children = children(file, root);
    if (!(children.get(name) instanceof Dataset dataset)) {
      throw file.invalid(
          "there is no dataset '" + name + "'; the file holds " + new TreeSet<>(children.keySet()));
    }
    long[] shape = dataset.getDimensionsAsLong();
    if (shape.length != 2 || shape[0] < 0) {
      throw file.invalid(
          "'" + name + "' has shape " + Arrays.toString(shape) + ", not [rows, dimension]");
    }
    Element element =
        elementOf(dataset.getDataType())
            .orElseThrow(
                () ->
                    file.invalid(
                        "'" + name + "' does not hold floats or integers of up to 64 bits"));
    if (shape[0] > 0 && dataset.isEmpty()) {
      throw file.invalid("'" + name + "' has a shape, but its values are not in the file");
    }
    Matrix.Layout layout;
    if (dataset instanceof ContiguousDataset contiguous) {
      long offset = root.getUserBlockSize() + contiguous.getDataAddress();
      BigInteger end = Matrix.end(offset, shape[0], shape[1], element.bytes());
      if (end.compareTo(BigInteger.valueOf(file.length())) > 0) {
        throw Matrix.mismatch(file, shape[0], shape[1], end);
      }
      layout = Matrix.rowMajor(offset);
    } else if (dataset instanceof ChunkedDataset chunked) {
      Hdf5Chunks.check(file, chunked, element);
      layout =
          (opened, matrix) ->
              Hdf5Chunks.bands((ChunkedDataset) open(opened).getDatasetByPath(name), matrix);
    } else {
      throw file.invalid("'" + name + "' is neither contiguous nor chunked");
    }
    boolean bigEndian =
        ((OrderedDataType) dataset.getDataType()).getByteOrder().equals(ByteOrder.BIG_ENDIAN);
    return new Matrix(shape[0], shape[1], element, bigEndian, layout);
  }

  private static Map<String, Node> children(OpenFile file, HdfFile root) {
    try {
      return root.getChildren();
    } catch (HdfException e) {
      if (ExceptionUtils.indexOfType(e, UnsupportedHdfException.class) < 0) {
        throw e;
      }
      throw file.location()
          .invalid(
              "the file uses an HDF5 feature that cannot be read; save it without libver=\"latest\"",
              e);
    }
  }

  private static Optional<Element> elementOf(DataType type) {
    if (type instanceof FixedPoint integer) {
      return Element.of(integer.isSigned() ? 'i' : 'u', type.getSize());
    }
    return type instanceof FloatingPoint real
            && (type.getSize() > 2 || real.getExponentSize() == FLOAT16_EXPONENT_BITS)
        ? Element.of('f', type.getSize())
        : Optional.empty();
  }
}
