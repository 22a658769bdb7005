package io.octex.files.hits;

import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.Hits;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * Encodes one page after another of one Parquet column, in the plain encoding. Parquet's own writer
 * takes a row at a time, and spends several times as long on a query's hits as a GPU on finding
 * them.
 */
final class ParquetPage {
  /** Parquet packs levels and booleans in groups of this many. */
  private static final int GROUP = 8;

  private final ColumnDescriptor column;
  private final PrimitiveTypeName primitive;
  private int[] repetitions = new int[GROUP];
  private int[] definitions = new int[GROUP];
  private int levels;
  private final BitSet booleans = new BitSet();
  private int booleanCount;
  private ByteBuffer plain = ByteBuffer.allocate(0).order(ByteOrder.LITTLE_ENDIAN);
  private Statistics<?> statistics;

  ParquetPage(ColumnDescriptor column) {
    this.column = column;
    primitive = column.getPrimitiveType().getPrimitiveTypeName();
    statistics = Statistics.createStats(column.getPrimitiveType());
  }

  /** Adds a row for each value. */
  void addRows(Values values, boolean optional) {
    for (int i = 0; i < values.size(); i++) {
      add(values, i, optional, 0, 0, 0);
    }
  }

  /** Adds a row for each query, with the list of its hits' values. */
  void addLists(Values values, boolean optional, Hits hits) {
    for (int query = 0; query < hits.queries(); query++) {
      int first = hits.start(query);
      addList(values, first, first + hits.count(query), optional, 0, 0, 0);
    }
  }

  /** Hands over what was added, which is so many rows, and starts the next page. */
  void writeTo(PageWriter writer, int rows) throws IOException {
    BytesInput values =
        primitive == PrimitiveTypeName.BOOLEAN
            ? BytesInput.from(Arrays.copyOf(booleans.toByteArray(), groups(booleanCount)))
            : BytesInput.from(plain.array(), 0, plain.position());
    BytesInput page =
        BytesInput.concat(
            pack(repetitions, column.getMaxRepetitionLevel()),
            pack(definitions, column.getMaxDefinitionLevel()),
            values);
    writer.writePage(page, levels, rows, statistics, Encoding.RLE, Encoding.RLE, Encoding.PLAIN);
    levels = 0;
    booleans.clear();
    booleanCount = 0;
    plain.clear();
    statistics = Statistics.createStats(column.getPrimitiveType());
  }

  /**
   * @param repetition the depth of the list that this value continues, or 0 if it starts a row
   * @param definition how many optional fields and list entries around it are present
   * @param depth how many lists lie around it
   */
  private void add(
      Values values, int index, boolean optional, int repetition, int definition, int depth) {
    int present = optional ? definition + 1 : definition;
    if (optional && values.isNull(index)) {
      addAbsent(repetition, definition);
    } else if (values.type().kind() == ColumnType.Kind.LIST) {
      addList(
          values.elements(),
          values.start(index),
          values.end(index),
          true,
          repetition,
          present,
          depth);
    } else {
      addLevels(repetition, present);
      addPlain(values, index);
    }
  }

  private void addList(
      Values values,
      int first,
      int end,
      boolean optional,
      int repetition,
      int definition,
      int depth) {
    if (first == end) {
      addAbsent(repetition, definition);
    }
    for (int i = first; i < end; i++) {
      add(values, i, optional, i == first ? repetition : depth + 1, definition + 1, depth + 1);
    }
  }

  private void addAbsent(int repetition, int definition) {
    addLevels(repetition, definition);
    statistics.incrementNumNulls();
  }

  private void addLevels(int repetition, int definition) {
    if (levels == repetitions.length) {
      repetitions = Arrays.copyOf(repetitions, 2 * levels);
      definitions = Arrays.copyOf(definitions, 2 * levels);
    }
    repetitions[levels] = repetition;
    definitions[levels++] = definition;
  }

  private void addPlain(Values values, int index) {
    switch (primitive) {
      case BOOLEAN -> {
        booleans.set(booleanCount++, values.bool(index));
        statistics.updateStats(values.bool(index));
      }
      case INT32 -> {
        int number = (int) values.number(index);
        room(Integer.BYTES).putInt(number);
        statistics.updateStats(number);
      }
      case INT64 -> {
        long number =
            values.type().kind() == ColumnType.Kind.DECIMAL
                ? values.decimal(index).unscaledValue().longValue()
                : values.number(index);
        room(Long.BYTES).putLong(number);
        statistics.updateStats(number);
      }
      case FLOAT -> {
        float real = (float) values.real(index);
        room(Float.BYTES).putFloat(real);
        statistics.updateStats(real);
      }
      case DOUBLE -> {
        double real = values.real(index);
        room(Double.BYTES).putDouble(real);
        statistics.updateStats(real);
      }
      case BINARY -> {
        ByteBuffer text = values.utf8(index);
        room(Integer.BYTES).putInt(text.remaining());
        addBytes(text);
      }
      default -> {
        BigInteger unscaled = values.decimal(index).unscaledValue();
        addBytes(
            ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(unscaled.shiftRight(Long.SIZE).longValue())
                .putLong(unscaled.longValue())
                .flip());
      }
    }
  }

  private void addBytes(ByteBuffer bytes) {
    int length = bytes.remaining();
    room(length).put(bytes);
    statistics.updateStats(
        Binary.fromReusedByteArray(plain.array(), plain.position() - length, length));
  }

  private ByteBuffer room(int bytes) {
    if (plain.remaining() < bytes) {
      int capacity = Math.toIntExact((plain.position() + (long) bytes) * 3 / 2);
      plain = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).put(plain.flip());
    }
    return plain;
  }

  /**
   * The levels as one bit-packed run, after its length. A column with only one level stores none.
   */
  private BytesInput pack(int[] values, int greatest) {
    if (greatest == 0) {
      return BytesInput.empty();
    }
    int width = BytesUtils.getWidthFromMaxInt(greatest);
    int groups = groups(levels);
    Arrays.fill(values, levels, groups * GROUP, 0);
    byte[] packed = new byte[groups * width];
    BytePacker packer = Packer.LITTLE_ENDIAN.newBytePacker(width);
    for (int group = 0; group < groups; group++) {
      packer.pack8Values(values, group * GROUP, packed, group * width);
    }
    BytesInput run =
        BytesInput.concat(BytesInput.fromUnsignedVarInt(groups << 1 | 1), BytesInput.from(packed));
    return BytesInput.concat(BytesInput.fromInt((int) run.size()), run);
  }

  private static int groups(int count) {
    return (count + GROUP - 1) / GROUP;
  }
}
