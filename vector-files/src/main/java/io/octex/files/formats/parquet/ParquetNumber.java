package io.octex.files.formats.parquet;

import io.octex.files.row.IdKind;
import io.octex.files.row.RowId;
import io.octex.files.row.WholeNumbers;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import org.apache.arrow.memory.util.Float16;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/**
 * How Parquet stores a number.
 *
 * @param precision a decimal's digits; zero for other numbers
 * @param scale a decimal's digits after the point
 */
record ParquetNumber(Stored stored, int precision, int scale) implements Serializable {
  /** Narrower integers are stored in 32 bits, and long decimals as the bytes of a big integer. */
  enum Stored {
    FLOAT16,
    FLOAT32,
    FLOAT64,
    INT32,
    UINT32,
    INT64,
    UINT64,
    BIG_INTEGER
  }

  /** Nothing for other types, among them the dates and times stored as integers. */
  static Optional<ParquetNumber> of(PrimitiveType type) {
    LogicalTypeAnnotation annotation = type.getLogicalTypeAnnotation();
    if (annotation instanceof Float16LogicalTypeAnnotation) {
      return Optional.of(new ParquetNumber(Stored.FLOAT16, 0, 0));
    }
    if (annotation instanceof DecimalLogicalTypeAnnotation decimal) {
      Stored stored = plain(type, false).orElse(Stored.BIG_INTEGER);
      return Optional.of(new ParquetNumber(stored, decimal.getPrecision(), decimal.getScale()));
    }
    if (annotation != null && !(annotation instanceof IntLogicalTypeAnnotation)) {
      return Optional.empty();
    }
    boolean unsigned =
        annotation instanceof IntLogicalTypeAnnotation integer && !integer.isSigned();
    return plain(type, unsigned).map(stored -> new ParquetNumber(stored, 0, 0));
  }

  private static Optional<Stored> plain(PrimitiveType type, boolean unsigned) {
    return switch (type.getPrimitiveTypeName()) {
      case FLOAT -> Optional.of(Stored.FLOAT32);
      case DOUBLE -> Optional.of(Stored.FLOAT64);
      case INT32 -> Optional.of(unsigned ? Stored.UINT32 : Stored.INT32);
      case INT64 -> Optional.of(unsigned ? Stored.UINT64 : Stored.INT64);
      default -> Optional.empty();
    };
  }

  boolean isInteger() {
    return scale == 0
        && stored != Stored.FLOAT16
        && stored != Stored.FLOAT32
        && stored != Stored.FLOAT64;
  }

  IdKind idKind() {
    return stored == Stored.UINT64 ? IdKind.UNSIGNED : IdKind.ofDecimal(precision, scale);
  }

  /** The reader's next value. */
  double read(ValuesReader reader) {
    return switch (stored) {
      case FLOAT16 -> Float16.toFloat(reader.readBytes().get2BytesLittleEndian());
      case FLOAT32 -> reader.readFloat();
      case FLOAT64 -> reader.readDouble();
      case INT32, UINT32, INT64 ->
          scale == 0
              ? (double) readLong(reader)
              : BigDecimal.valueOf(readLong(reader), scale).doubleValue();
      case UINT64 -> WholeNumbers.unsignedToDouble(reader.readLong());
      case BIG_INTEGER -> readDecimal(reader).doubleValue();
    };
  }

  void readId(ValuesReader reader, RowId id) {
    switch (stored) {
      case FLOAT16 -> id.setFloat(read(reader), Short.BYTES);
      case FLOAT32 -> id.setFloat(read(reader), Float.BYTES);
      case FLOAT64 -> id.setFloat(read(reader), Double.BYTES);
      case BIG_INTEGER -> id.set(readDecimal(reader), idKind().type());
      case INT32, UINT32, INT64, UINT64 -> {
        if (scale == 0) {
          id.set(readLong(reader));
        } else {
          id.set(BigDecimal.valueOf(readLong(reader), scale), idKind().type());
        }
      }
    }
  }

  BigDecimal readDecimal(ValuesReader reader) {
    return stored == Stored.BIG_INTEGER
        ? new BigDecimal(readBigInteger(reader), scale)
        : BigDecimal.valueOf(readLong(reader), scale);
  }

  long readLong(ValuesReader reader) {
    return switch (stored) {
      case INT32 -> reader.readInteger();
      case UINT32 -> Integer.toUnsignedLong(reader.readInteger());
      default -> reader.readLong();
    };
  }

  private static BigInteger readBigInteger(ValuesReader reader) {
    return new BigInteger(reader.readBytes().getBytes());
  }
}
