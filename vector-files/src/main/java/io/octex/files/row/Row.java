package io.octex.files.row;

import io.octex.lattice.data.Limits;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The row that a cursor is on, in any format or table. It decides what makes a vector bad. */
public final class Row {
  private final float[] values = new float[Limits.MAX_DIMENSION];
  private final RowId id = new RowId();
  private final @Nullable Object[] columns = new Object[Limits.MAX_COLUMNS];
  private int columnsSet;
  private int length;
  private long line;
  private @Nullable String fault;

  /** The finite value of the greatest magnitude, before rounding. */
  private double peak;

  public void clear() {
    id.clear();
    Arrays.fill(columns, 0, columnsSet, null);
    columnsSet = 0;
    length = 0;
    line = 0;
    fault = null;
    peak = 0;
  }

  public RowId id() {
    return id;
  }

  /** The value of a requested column as its reader found it; null unless it was set. */
  public @Nullable Object column(int number) {
    return columns[number];
  }

  public void setColumn(int number, @Nullable Object value) {
    columns[number] = value;
    columnsSet = Math.max(columnsSet, number + 1);
  }

  public int length() {
    return length;
  }

  /** The row's line in a text file, from 1. Zero in other files. */
  public long line() {
    return line;
  }

  public void setLine(long line) {
    this.line = line;
  }

  public void add(double value) {
    peak = higherPeak(peak, value);
    if (length < values.length) {
      values[length] = (float) value;
    }
    length++;
  }

  /** Adds an array's first values. */
  public void addAll(double[] more, int count) {
    double highest = peak;
    for (int i = 0; i < count; i++) {
      highest = higherPeak(highest, more[i]);
    }
    peak = highest;
    int room = Math.min(count, values.length - length);
    for (int i = 0; i < room; i++) {
      values[length + i] = (float) more[i];
    }
    length += count;
  }

  /** Adds the values of text such as [1,2,3]. */
  public void addText(String text) throws IOException {
    JsonVectors.readText(text, this);
  }

  /**
   * Sets the vector's length, and returns the array to fill with its values, which must need no
   * rounding.
   */
  public float[] setExact(int count) {
    length = count;
    return values;
  }

  /** Adds an entry that is no number, such as "null". */
  public void addOther(String entry) {
    reject("the vector holds " + entry + " at position " + length);
    add(0);
  }

  public void rejectNull() {
    reject("the vector is null");
  }

  void rejectTooLarge(String value) {
    reject(tooLarge(value));
  }

  /** Marks the row as bad. Of several causes, the first is reported. */
  public void reject(String cause) {
    if (fault == null) {
      fault = cause;
    }
  }

  /**
   * Turns the values added so far, which are a sparse vector's, into the dense vector, by moving
   * each to its index.
   */
  public void expandSparse(int size, Row indices) {
    if (size < 0 || indices.fault != null || indices.length != length) {
      reject("the sparse vector needs a size, and one index for each value");
    } else if (length > size) {
      reject("the sparse vector has more values than its size");
    } else if (size <= values.length) {
      int end = size;
      for (int i = length - 1; i >= 0; i--) {
        int index = (int) indices.values[i];
        if (index < i || index >= end) {
          reject("the sparse vector's indices do not rise from 0 to below its size");
          break;
        }
        values[index] = values[i];
        Arrays.fill(values, index + 1, end, 0);
        end = index;
      }
      Arrays.fill(values, 0, end, 0);
    }
    length = size;
  }

  /**
   * Why the row is bad, or null if it is not. NaN and infinity are checked later, with the metric's
   * other rules.
   */
  public @Nullable String fault(int dimension) {
    if (fault != null) {
      return fault;
    }
    if (id.fault() != null) {
      return id.fault();
    }
    if (length != dimension) {
      return "the vector has length " + length + ", not " + dimension;
    }
    float rounded = (float) peak;
    if (Float.isInfinite(rounded)) {
      return tooLarge(Double.toString(peak));
    }
    // A tiny value may round to zero beside a larger one, but if even the largest does, the whole
    // vector is lost.
    if (Math.abs(rounded) < Float.MIN_NORMAL && rounded != peak) {
      return "the vector's largest value, " + peak + ", is too small for float32";
    }
    return null;
  }

  public void copyTo(float[] target, int offset) {
    System.arraycopy(values, 0, target, offset, length);
  }

  private static double higherPeak(double peak, double value) {
    return Math.abs(value) > Math.abs(peak) && Double.isFinite(value) ? value : peak;
  }

  private static String tooLarge(String value) {
    return "the vector holds " + value + ", which is too large for float32";
  }
}
