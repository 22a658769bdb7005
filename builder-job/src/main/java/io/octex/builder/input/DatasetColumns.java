package io.octex.builder.input;

import static org.apache.spark.sql.functions.col;

import io.octex.files.column.ColumnChoice;
import io.octex.files.column.ColumnSample;
import io.octex.files.column.Columns;
import io.octex.files.column.InputColumn;
import io.octex.files.column.InputColumn.Kind;
import io.octex.files.value.InferredType;
import io.octex.files.value.MatchedColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;

/** A {@code Dataset}'s columns at any depth, chosen by the rules that hold for files. */
public final class DatasetColumns {
  public static final String ML_VECTOR =
      "struct<type:tinyint,size:int,indices:array<int>,values:array<double>>";

  private static final List<DataType> INTEGERS =
      List.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);

  /** A column's values, as an expression over {@link #rows}. */
  record Typed(org.apache.spark.sql.Column expression, DataType type) {}

  private final Dataset<Row> rows;
  private List<InputColumn> columns = new ArrayList<>();
  private final List<Typed> values = new ArrayList<>();

  DatasetColumns(Dataset<Row> dataset) {
    StructField[] fields = dataset.schema().fields();
    // Spark would parse a dot or a backtick in a user's column name, so columns are renamed by
    // position.
    rows =
        dataset.toDF(
            IntStream.range(0, fields.length).mapToObj(i -> "c" + i).toArray(String[]::new));
    for (int i = 0; i < fields.length; i++) {
      add(List.of(fields[i].name()), new Typed(renamed(i), fields[i].dataType()));
    }
  }

  /** The Dataset's column at this position, as {@link #rows} has it. */
  static org.apache.spark.sql.Column renamed(int position) {
    return col("c" + position);
  }

  Dataset<Row> rows() {
    return rows;
  }

  Typed valuesOf(InputColumn column) {
    return values.get(columns.indexOf(column));
  }

  /** Reads the first rows if a column of strings could be the vector. */
  ColumnChoice.Chosen choose(String source, Columns requested) throws IOException {
    columns = new ColumnChoice(source, columns).withSampledTexts(requested.vector(), this::sample);
    return new ColumnChoice(source, columns).choose(requested);
  }

  /** The columns to store with each id, in the order of the requests. */
  List<Typed> valueColumns(String source, Columns requested) {
    MatchedColumns found =
        MatchedColumns.of(
            source,
            columns,
            requested,
            column -> DatasetValue.typeOf(valuesOf(column).type()).map(InferredType::of));
    for (int i = 0; i < requested.values().size(); i++) {
      if (!found.types().containsKey(i)) {
        throw MatchedColumns.missing(source, requested.values().get(i).name(), found.offered());
      }
    }
    return MatchedColumns.choose(source, columns, requested).values().stream()
        .map(this::valuesOf)
        .toList();
  }

  private void sample(Map<InputColumn, ColumnSample> samples) throws IOException {
    List<InputColumn> texts = List.copyOf(samples.keySet());
    List<Row> first =
        rows.select(
                texts.stream()
                    .map(text -> valuesOf(text).expression())
                    .toArray(org.apache.spark.sql.Column[]::new))
            .takeAsList(ColumnSample.ROWS);
    for (Row row : first) {
      for (int i = 0; i < texts.size(); i++) {
        if (!row.isNullAt(i)) {
          Objects.requireNonNull(samples.get(texts.get(i))).addText(row.getString(i));
        }
      }
    }
  }

  private void add(List<String> path, Typed column) {
    DataType type = column.type();
    if (type instanceof StructType struct && !isMlVector(type)) {
      for (StructField field : struct.fields()) {
        add(
            Stream.concat(path.stream(), Stream.of(field.name())).toList(),
            new Typed(column.expression().getField(field.name()), field.dataType()));
      }
    } else if (type instanceof ArrayType array
        && array.elementType() instanceof StructType entry
        && List.of(entry.fieldNames()).equals(List.of("element"))) {
      // BigQuery puts each entry of a list into a struct.
      add(
          path,
          new Typed(
              column.expression().getField("element"),
              DataTypes.createArrayType(entry.fields()[0].dataType())));
    } else {
      columns.add(
          new InputColumn(path, kind(type), type.simpleString(), type instanceof StringType));
      values.add(column);
    }
  }

  private static Kind kind(DataType type) {
    if (type instanceof ArrayType array && array.elementType() instanceof NumericType element) {
      return INTEGERS.contains(element) ? Kind.INTEGER_LIST : Kind.FLOAT_LIST;
    }
    if (isMlVector(type)) {
      return Kind.FLOAT_LIST;
    }
    if (type instanceof StringType
        || INTEGERS.contains(type)
        || (type instanceof DecimalType decimal && decimal.scale() == 0)) {
      return Kind.INTEGER_OR_STRING;
    }
    return type instanceof NumericType ? Kind.FLOAT : Kind.OTHER;
  }

  /** Recognizes Spark ML's vector by its stored struct, so that the job needs no spark-mllib. */
  private static boolean isMlVector(DataType type) {
    DataType stored = type instanceof UserDefinedType<?> wrapper ? wrapper.sqlType() : type;
    return stored instanceof StructType && stored.catalogString().equals(ML_VECTOR);
  }
}
