package io.octex.builder.input;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.lit;

import io.octex.builder.input.DatasetColumns.Typed;
import io.octex.builder.spark.Serialized;
import io.octex.builder.spark.SparkInternals;
import io.octex.builder.spark.SparkInternals.RawRow;
import io.octex.builder.upsert.GatheredRows;
import io.octex.files.column.ColumnChoice;
import io.octex.files.column.Columns;
import io.octex.files.row.RowId;
import io.octex.format.Manifest;
import io.octex.format.changes.Rows;
import io.octex.format.changes.UpsertChecks;
import io.octex.lattice.column.Column;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterators;
import java.util.stream.StreamSupport;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * The rows and the deleted ids of a {@code Dataset}, brought to the driver. It is computed only
 * once, so a row cannot fall between the two.
 */
public record DatasetChanges(Rows rows, Ids deleted) implements Serializable {
  private static final String SOURCE = "the Dataset";

  /** What a task found. A fault is returned, so that Spark neither retries nor logs it. */
  private record Part(@Nullable DatasetChanges changes, @Nullable String fault)
      implements Serializable {}

  /** Reads a partition whose last field says which rows are deleted. */
  private record PartReader(DatasetRow decoder, int flag, int dimension, List<Column> columns)
      implements Serializable {
    Part read(Iterator<RawRow> all) throws IOException {
      GatheredRows rows = gatherer();
      Ids deleted = new Ids(decoder.idType());
      Iterator<RawRow> upserted =
          StreamSupport.stream(Spliterators.spliteratorUnknownSize(all, 0), false)
              .filter(row -> !takeDeleted(row, deleted))
              .iterator();
      try (DatasetReader reader =
          new DatasetReader(upserted, SOURCE, decoder, dimension, columns)) {
        InputBlock.readAll(SOURCE, reader).forEachRemaining(block -> rows.add(block.rows()));
        return new Part(new DatasetChanges(rows.rows(), deleted), null);
      } catch (InvalidInputException e) {
        return new Part(null, e.getMessage());
      }
    }

    GatheredRows gatherer() {
      return new GatheredRows(SOURCE, decoder.idType(), dimension, columns);
    }

    private boolean takeDeleted(RawRow row, Ids deleted) {
      if (row.getByte(flag) == 0) {
        return false;
      }
      RowId id = new RowId();
      decoder.readId(row, id);
      InvalidInputException.check(id.fault() == null, SOURCE + ", a deleted row: " + id.fault());
      UpsertChecks.checkSize(SOURCE, dimension, deleted.size() + 1L, 0);
      id.addTo(deleted);
      return true;
    }
  }

  /**
   * Reads the live version's columns, in its types.
   *
   * @param deleteColumn a boolean column that is true where a row's id is to be deleted; may be
   *     null
   */
  public static DatasetChanges collect(
      Dataset<Row> dataset, Columns named, @Nullable String deleteColumn, Manifest live)
      throws IOException {
    InvalidInputException.check(
        !dataset.isStreaming(), SOURCE + " is a stream; upsert its batches in foreachBatch");
    Columns requested = named.withTypedValues(live.columns());
    DatasetColumns columns = new DatasetColumns(dataset);
    ColumnChoice.Chosen chosen = columns.choose(SOURCE, requested);
    Typed id = columns.valuesOf(chosen.id().orElseThrow(() -> DatasetInput.noIds(SOURCE)));
    Typed vector = columns.valuesOf(chosen.vector());
    List<Typed> values = columns.valueColumns(SOURCE, requested);
    DatasetRow decoder = DatasetRow.of(id, vector, values);
    org.apache.spark.sql.Column[] fields = decoder.select(id, vector, values);
    PartReader reader = new PartReader(decoder, fields.length, live.dimension(), live.columns());
    Dataset<Row> selected =
        columns.rows().select(ArrayUtils.add(fields, flag(dataset, deleteColumn)));
    return join(
        reader,
        SparkInternals.rawRows(selected)
            .mapPartitions(part -> List.of(new Serialized<>(reader.read(part))).iterator())
            .collect());
  }

  private static DatasetChanges join(PartReader reader, List<Serialized<Part>> parts) {
    GatheredRows rows = reader.gatherer();
    Ids deleted = new Ids(reader.decoder().idType());
    for (Serialized<Part> each : parts) {
      Part part = each.get();
      if (part.changes() == null) {
        throw new InvalidInputException(String.valueOf(part.fault()));
      }
      rows.add(part.changes().rows());
      deleted.addAll(part.changes().deleted());
    }
    return new DatasetChanges(rows.rows(), deleted);
  }

  private static org.apache.spark.sql.Column flag(Dataset<Row> dataset, @Nullable String name) {
    if (name == null) {
      return lit((byte) 0);
    }
    int position = List.of(dataset.columns()).indexOf(name);
    InvalidInputException.check(
        position >= 0
            && dataset.schema().fields()[position].dataType().equals(DataTypes.BooleanType),
        SOURCE + " has no boolean column '" + name + "' to say which rows are deleted");
    return coalesce(DatasetColumns.renamed(position), lit(false)).cast(DataTypes.ByteType);
  }
}
