package io.octex.files.formats.hdf5;

import io.jhdf.api.Dataset;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.object.datatype.DataType;
import io.octex.files.io.OpenFile;
import io.octex.files.row.Row;
import io.octex.files.spi.Piece;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/**
 * A cursor over an HDF5 dataset of shape (rows) or (rows, 1), which holds an entry for each vector.
 */
final class Hdf5Entries implements Piece.Cursor {
  private static final int SLICE_ROWS = 1 << 14;

  /** Puts an entry, as the library gives it, into its row. */
  interface Decoder extends Serializable {
    void read(Object entry, DataType type, Row row);
  }

  private final Dataset dataset;
  private final Decoder decoder;
  private final long end;
  private long position;
  private Object slice = new Object[0];
  private int index;

  private Hdf5Entries(Dataset dataset, Decoder decoder, long first, long end) {
    this.dataset = dataset;
    this.decoder = decoder;
    this.position = first;
    this.end = end;
  }

  /** The library puts this character in the place of bytes that it cannot decode. */
  static boolean isUndecoded(String text) {
    return text.contains("\ufffd");
  }

  /** The same pieces, whose rows also get the dataset's entries. */
  static List<Piece> attach(OpenFile file, Dataset dataset, List<Piece> pieces, Decoder decoder) {
    Hdf5Format.requireValues(file, dataset);
    if (dataset instanceof ChunkedDataset chunked) {
      Hdf5Chunks.checkEntries(file, chunked);
    }
    String path = dataset.getPath();
    List<Piece> attached = new ArrayList<>();
    long rows = 0;
    for (Piece piece : pieces) {
      long first = rows;
      rows += piece.rows();
      attached.add(
          piece.with(
              opened ->
                  new Hdf5Entries(
                      Hdf5Format.reopen(opened, path), decoder, first, first + piece.rows())));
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
    decoder.read(flat ? entry : Array.get(entry, 0), dataset.getDataType(), row);
  }
}
