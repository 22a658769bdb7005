package io.octex.files.formats.arrow;

import io.octex.files.column.InputColumn;
import io.octex.files.row.Row;
import io.octex.files.row.WholeNumbers;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.LargeListViewVector;
import org.apache.arrow.vector.complex.ListViewVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Arrow columns whose rows are lists of numbers. */
final class ArrowLists {
  private ArrowLists() {}

  static boolean isList(Field field) {
    return switch (field.getType().getTypeID()) {
      case List, LargeList, FixedSizeList, ListView, LargeListView -> true;
      default -> false;
    };
  }

  /** BigQuery puts a struct around each value. */
  static Field element(Field list) {
    Field entry = list.getChildren().get(0);
    return entry.getType() instanceof ArrowType.Struct
            && entry.getDictionary() == null
            && entry.getChildren().size() == 1
            && "element".equals(entry.getChildren().get(0).getName())
        ? entry.getChildren().get(0)
        : entry;
  }

  static InputColumn.Kind kindOf(Field field) {
    if (!isList(field) || field.getDictionary() != null || element(field).getDictionary() != null) {
      return InputColumn.Kind.OTHER;
    }
    return switch (element(field).getType().getTypeID()) {
      case FloatingPoint, Decimal -> InputColumn.Kind.FLOAT_LIST;
      case Int -> InputColumn.Kind.INTEGER_LIST;
      default -> InputColumn.Kind.OTHER;
    };
  }

  /**
   * The elements of one list.
   *
   * @param entries the same as {@code values}, or the structs that BigQuery puts around them
   */
  record Range(FieldVector entries, FieldVector values, int start, int end) {
    boolean isNull(int index) {
      return values.isNull(index) || (entries instanceof StructVector && entries.isNull(index));
    }
  }

  /** Reads a list that is not null. */
  static void read(FieldVector lists, int index, Row row) {
    Range list = range(lists, index);
    for (int i = list.start(); i < list.end(); i++) {
      if (list.isNull(i)) {
        row.addOther("null");
      } else {
        row.add(number(list.values(), i));
      }
    }
  }

  static Range range(FieldVector lists, int index) {
    long start;
    long end;
    if (lists instanceof LargeListVector large) {
      start = large.getElementStartIndex(index);
      end = large.getElementEndIndex(index);
    } else if (lists instanceof ListViewVector view) {
      start = view.getOffsetBuffer().getInt((long) index * Integer.BYTES);
      end = start + view.getSizeBuffer().getInt((long) index * Integer.BYTES);
    } else if (lists instanceof LargeListViewVector view) {
      start = view.getOffsetBuffer().getLong((long) index * Long.BYTES);
      end = start + view.getSizeBuffer().getLong((long) index * Long.BYTES);
    } else {
      start = ((BaseListVector) lists).getElementStartIndex(index);
      end = ((BaseListVector) lists).getElementEndIndex(index);
    }
    FieldVector entries = lists.getChildrenFromFields().get(0);
    boolean wrapped = entries instanceof StructVector;
    FieldVector values = wrapped ? entries.getChildrenFromFields().get(0) : entries;
    Objects.checkFromToIndex(start, end, values.getValueCount());
    return new Range(entries, values, (int) start, (int) end);
  }

  private static double number(FieldVector values, int index) {
    if (values instanceof FloatingPointVector floats) {
      return floats.getValueAsDouble(index);
    }
    if (values instanceof BaseIntVector integers) {
      long value = integers.getValueAsLong(index);
      return values instanceof UInt8Vector ? WholeNumbers.unsignedToDouble(value) : (double) value;
    }
    return ((BigDecimal) values.getObject(index)).doubleValue();
  }
}
