package io.octex.builder.spark;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.ContextCleaner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Every use of what Spark does not promise to keep between releases. Each has no public equivalent,
 * and says why it is needed.
 */
public final class SparkInternals {
  private SparkInternals() {}

  /** A row as Spark holds it. Spark may overwrite it when the next one is read. */
  public static final class RawRow implements Serializable {
    private static final long serialVersionUID = 1;
    private final InternalRow row;

    private RawRow(InternalRow row) {
      this.row = row;
    }

    public boolean isNullAt(int field) {
      return row.isNullAt(field);
    }

    public boolean getBoolean(int field) {
      return row.getBoolean(field);
    }

    public byte getByte(int field) {
      return row.getByte(field);
    }

    public int getInt(int field) {
      return row.getInt(field);
    }

    public long getLong(int field) {
      return row.getLong(field);
    }

    public float getFloat(int field) {
      return row.getFloat(field);
    }

    public double getDouble(int field) {
      return row.getDouble(field);
    }

    public BigDecimal getDecimal(int field, DecimalType type) {
      return row.getDecimal(field, type.precision(), type.scale()).toJavaBigDecimal();
    }

    public String getString(int field) {
      return row.getString(field);
    }

    /** A string's bytes, which Spark has not checked to be UTF-8. */
    public byte[] getUtf8(int field) {
      return row.getUTF8String(field).getBytes();
    }

    public RawArray getArray(int field) {
      return new RawArray(row.getArray(field));
    }

    public RawRow getStruct(int field, int fields) {
      return new RawRow(row.getStruct(field, fields));
    }

    /** The size of a row of {@link #rawRows}, or of a struct in one. */
    public int bytes() {
      return ((UnsafeRow) row).getSizeInBytes();
    }

    /** A row that Spark will not overwrite. */
    public RawRow copy() {
      return new RawRow(row.copy());
    }

    /** This row's fields, and then another's. */
    public RawRow followedBy(RawRow other) {
      return new RawRow(new JoinedRow(row, other.row));
    }
  }

  /** An array in a {@link RawRow}. */
  public static final class RawArray {
    private final ArrayData array;

    private RawArray(ArrayData array) {
      this.array = array;
    }

    public int size() {
      return array.numElements();
    }

    public boolean isNullAt(int index) {
      return array.isNullAt(index);
    }

    public int getInt(int index) {
      return array.getInt(index);
    }

    public long getLong(int index) {
      return array.getLong(index);
    }

    public byte[] getUtf8(int index) {
      return array.getUTF8String(index).getBytes();
    }

    public float getFloat(int index) {
      return array.getFloat(index);
    }

    public double getDouble(int index) {
      return array.getDouble(index);
    }
  }

  /**
   * A Dataset's rows without the conversion to {@link Row}, which boxes every number of a vector.
   */
  public static JavaRDD<RawRow> rawRows(Dataset<Row> dataset) {
    return dataset.queryExecution().toRdd().toJavaRDD().map(RawRow::new);
  }

  /** The reverse of {@link #rawRows}, which spares the conversion from {@link Row}. */
  public static Dataset<Row> dataset(
      SparkSession session, JavaRDD<RawRow> rows, StructType schema) {
    return ((org.apache.spark.sql.classic.SparkSession) session)
        .internalCreateDataFrame(rows.map(raw -> raw.row).rdd(), schema, false);
  }

  /** Each field is null, a boxed primitive, or what one of the following methods returns. */
  public static RawRow row(List<@Nullable Object> fields) {
    return new RawRow(new GenericInternalRow(fields.toArray()));
  }

  public static Object struct(List<@Nullable Object> fields) {
    return row(fields).row;
  }

  public static Object array(int size, IntFunction<@Nullable Object> element) {
    @Nullable Object[] elements = new Object[size];
    Arrays.setAll(elements, element);
    return new GenericArrayData(elements);
  }

  public static Object string(byte[] utf8) {
    return UTF8String.fromBytes(utf8);
  }

  public static Object decimal(BigDecimal value) {
    return Decimal.apply(value);
  }

  /**
   * Frees the scratch space of the shuffle that made these rows, and lets dynamic allocation
   * release the executors that hold it. The public {@code cleanShuffleDependencies} would also free
   * the shuffles under the caller's own Dataset.
   */
  public static void freeShuffle(JavaPairRDD<?, ?> shuffled) {
    Option<ContextCleaner> cleaner = shuffled.context().cleaner();
    if (cleaner.isDefined()
        && shuffled.rdd().dependencies().head() instanceof ShuffleDependency<?, ?, ?> shuffle) {
      cleaner.get().doCleanupShuffle(shuffle.shuffleId(), false);
    }
  }

  /** The settings of file systems that a Spark will have, before it has started. */
  public static Configuration hadoopConfiguration(SparkConf conf) {
    return SparkHadoopUtil.get().newConfiguration(conf);
  }

  /**
   * The settings of file systems with which a session reads and writes. Its context lacks those
   * that were given to {@code spark.conf.set} or {@code SET}.
   */
  public static Configuration hadoopConfiguration(SparkSession session) {
    return session.sessionState().newHadoopConf();
  }

  /** The zone in which a session reads times that have no offset. */
  public static ZoneId timeZone(SparkSession session) {
    return DateTimeUtils.getZoneId(session.sessionState().conf().sessionLocalTimeZone());
  }

  /**
   * A new name on the executor's scratch disks, which only Spark knows on every cluster manager.
   */
  static Path newScratchFile() {
    return SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock()._2().toPath();
  }

  /** Encrypts what is written to a scratch file, if the cluster has Spark encrypt its own. */
  static OutputStream encrypting(OutputStream file) {
    return SparkEnv.get().serializerManager().wrapForEncryption(file);
  }

  static InputStream decrypting(InputStream file) {
    return SparkEnv.get().serializerManager().wrapForEncryption(file);
  }
}
