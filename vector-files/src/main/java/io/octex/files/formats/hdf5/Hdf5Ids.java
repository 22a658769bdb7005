package io.octex.files.formats.hdf5;

import io.jhdf.api.Dataset;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.object.datatype.DataType;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.StringData;
import io.jhdf.object.datatype.VariableLength;
import io.octex.files.io.OpenFile;
import io.octex.files.row.IdKind;
import io.octex.files.row.Row;
import io.octex.files.spi.Piece;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/** An HDF5 dataset of shape (rows) or (rows, 1) that holds an id for each vector. */
final class Hdf5Ids implements Piece.Cursor {
  private static final int SLICE_ROWS = 1 << 14;

  private final Dataset dataset;
  private final long end;
  private long position;
  private Object slice = new Object[0];
  private int index;

  private Hdf5Ids(Dataset dataset, long first, long end) {
    this.dataset = dataset;
    this.position = first;
    this.end = end;
  }

  static boolean isString(DataType type) {
    return type instanceof StringData
        || (type instanceof VariableLength variable && variable.isVariableLengthString());
  }

  static IdKind kindOf(Dataset ids) {
    DataType type = ids.getDataType();
    if (type instanceof FixedPoint integer && !integer.isSigned() && type.getSize() == Long.BYTES) {
      return IdKind.UNSIGNED;
    }
    return isString(type) ? IdKind.STRING : IdKind.SIGNED;
  }

  /** The same pieces, with the dataset's values for ids. */
  static List<Piece> attach(OpenFile file, Dataset ids, List<Piece> pieces) {
    Hdf5Format.requireValues(file, ids);
    if (ids instanceof ChunkedDataset chunked) {
      Hdf5Chunks.checkIds(file, chunked);
    }
    String path = ids.getPath();
    List<Piece> attached = new ArrayList<>();
    long rows = 0;
    for (Piece piece : pieces) {
      long first = rows;
      rows += piece.rows();
      attached.add(
          piece.with(
              opened -> new Hdf5Ids(Hdf5Format.reopen(opened, path), first, first + piece.rows())));
    }
    return attached;
  }

  @Override
  public void next(Row row) {
    boolean flat = dataset.getDimensionsAsLong().length == 1;
    if (index == Array.getLength(slice)) {
      int rows = (int) Math.min(SLICE_ROWS, end - position);
      slice =
          flat
              ? dataset.getData(new long[] {position}, new int[] {rows})
              : dataset.getData(new long[] {position, 0}, new int[] {rows, 1});
      position += rows;
      index = 0;
    }
    Object entry = Array.get(slice, index++);
    Object id = flat ? entry : Array.get(entry, 0);
    if (id instanceof String text) {
      // The library puts this character in the place of bytes that it cannot decode.
      if (text.contains("\ufffd")) {
        row.id().reject("the id is not in its dataset's encoding; save the ids as UTF-8 strings");
      } else {
        row.id().set(text);
      }
    } else if (dataset.getDataType() instanceof FixedPoint) {
      row.id().set(((Number) id).longValue());
    } else {
      row.id().setFloat(((Number) id).doubleValue(), dataset.getDataType().getSize());
    }
  }
}
