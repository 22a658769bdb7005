package io.octex.files.formats.arrow;

import io.octex.files.column.Column;
import io.octex.files.row.Row;
import io.octex.files.row.WholeNumbers;
import java.math.BigDecimal;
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

  static Column.Kind kindOf(Field field) {
    if (!isList(field) || field.getDictionary() != null || element(field).getDictionary() != null) {
      return Column.Kind.OTHER;
    }
    return switch (element(field).getType().getTypeID()) {
      case FloatingPoint, Decimal -> Column.Kind.FLOAT_LIST;
      case Int -> Column.Kind.INTEGER_LIST;
      default -> Column.Kind.OTHER;
    };
  }

  /** Reads a list that is not null. */
  static void read(FieldVector lists, int index, Row row) {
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
    for (int i = (int) start; i < end; i++) {
      if (values.isNull(i) || (wrapped && entries.isNull(i))) {
        row.addOther("null");
      } else {
        row.add(number(values, i));
      }
    }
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
