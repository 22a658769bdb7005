package io.octex.builder.input;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.lit;

import io.octex.builder.spark.Serialized;
import io.octex.builder.spark.SparkInternals.RawRow;
import io.octex.builder.upsert.GatheredRows;
import io.octex.files.column.Columns;
import io.octex.files.row.RowId;
import io.octex.format.Manifest;
import io.octex.format.upsert.UpsertChecks;
import io.octex.lattice.column.Rows;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * The rows and the deleted ids of a {@code Dataset}, brought to the driver. It is computed only
 * once, so a row cannot fall between the two.
 *
 * @param ignoredColumns those that the index does not store
 */
public record DatasetChanges(Rows rows, Ids deleted, List<String> ignoredColumns)
    implements Serializable {
  private static final String SOURCE = "the Dataset";

  /** What a task found. A fault is returned, so that Spark neither retries nor logs it. */
  private record Part(@Nullable DatasetChanges changes, @Nullable String fault)
      implements Serializable {}

  /** Reads a partition whose last field says which rows are deleted. */
  private record PartReader(DatasetScan.Reading reading, int flag) implements Serializable {
    Part read(Iterator<RawRow> all) throws IOException {
      GatheredRows rows = gatherer();
      Ids deleted = new Ids(idType());
      Iterator<RawRow> upserted =
          StreamSupport.stream(Spliterators.spliteratorUnknownSize(all, 0), false)
              .filter(row -> !takeDeleted(row, deleted))
              .iterator();
      try (DatasetReader reader = reading.of(upserted)) {
        InputBlock.readAll(SOURCE, reader).forEachRemaining(block -> rows.add(block.rows().all()));
        return new Part(new DatasetChanges(rows.rows(), deleted, List.of()), null);
      } catch (InvalidInputException e) {
        return new Part(null, e.getMessage());
      }
    }

    IdType idType() {
      return reading.decoder().idType();
    }

    GatheredRows gatherer() {
      return new GatheredRows(SOURCE, idType(), reading.dimension(), reading.columns());
    }

    private boolean takeDeleted(RawRow row, Ids deleted) {
      if (row.getByte(flag) == 0) {
        return false;
      }
      RowId id = new RowId();
      reading.decoder().readId(row, id);
      InvalidInputException.check(id.fault() == null, SOURCE + ", a deleted row: " + id.fault());
      UpsertChecks.checkSize(SOURCE, reading.dimension(), deleted.size() + 1L, 0);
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
    DatasetScan scan = new DatasetScan(dataset, SOURCE, named.withTypedValues(live.columns()));
    scan.requireIds();
    PartReader reader = new PartReader(scan.reading(live.dimension()), scan.fields());
    List<String> names =
        Stream.of(dataset.columns()).filter(name -> !name.equals(deleteColumn)).toList();
    return join(
        reader,
        GatheredRows.ignoredColumns(names, scan.chosen(), live.columns()),
        scan.rowsWith(flag(dataset, deleteColumn))
            .mapPartitions(part -> List.of(new Serialized<>(reader.read(part))).iterator())
            .collect());
  }

  private static DatasetChanges join(
      PartReader reader, List<String> ignored, List<Serialized<Part>> parts) {
    GatheredRows rows = reader.gatherer();
    Ids deleted = new Ids(reader.idType());
    for (Serialized<Part> each : parts) {
      Part part = each.get();
      if (part.changes() == null) {
        throw new InvalidInputException(String.valueOf(part.fault()));
      }
      rows.add(part.changes().rows());
      deleted.addAll(part.changes().deleted());
    }
    return new DatasetChanges(rows.rows(), deleted, ignored);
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
