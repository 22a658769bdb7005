package io.octex.files.hits;

import static org.apache.parquet.schema.Type.Repetition.OPTIONAL;
import static org.apache.parquet.schema.Type.Repetition.REQUIRED;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** The Parquet schema of a layout, and the fields of each of its rows. */
final class ParquetHitRows extends WriteSupport<ParquetHitRows.Row> {
  /** One query of a block, and where rows are pairs, one of its hits. */
  record Row(HitsBlock block, int query, int rank) {}

  private final HitsLayout layout;
  private final MessageType schema;
  private @Nullable RecordConsumer consumer;

  ParquetHitRows(HitsLayout layout) {
    this.layout = layout;
    List<Type> fields = new ArrayList<>();
    fields.add(ParquetTypes.field("query", layout.typeOf(layout.queryIds()), REQUIRED));
    fields.add(hitField(layout.pairs() ? "id" : "ids", layout.typeOf(layout.hitIds()), REQUIRED));
    fields.add(hitField(layout.pairs() ? "distance" : "distances", ColumnType.DOUBLE, REQUIRED));
    if (!layout.columns().isEmpty()) {
      List<Type> columns =
          layout.columns().stream()
              .map(column -> hitField(column.name(), column.type(), OPTIONAL))
              .toList();
      fields.add(new GroupType(REQUIRED, "columns", columns));
    }
    if (layout.flagsMore()) {
      fields.add(ParquetTypes.field("more", ColumnType.BOOLEAN, REQUIRED));
    }
    schema = new MessageType("hits", fields);
  }

  @Override
  @SuppressWarnings("deprecation") // Deprecated, yet abstract.
  public WriteContext init(Configuration hadoop) {
    return new WriteContext(schema, Map.of());
  }

  @Override
  public void prepareForWrite(RecordConsumer consumer) {
    this.consumer = consumer;
  }

  @Override
  public void write(Row row) {
    RecordConsumer out = Objects.requireNonNull(consumer);
    Ids queries = row.block().queries();
    Hits hits = row.block().hits();
    int query = row.query();
    out.startMessage();
    out.startField("query", 0);
    if (queries.type() == IdType.STRING) {
      out.addBinary(Binary.fromString(queries.text(query)));
    } else {
      writeNumberId(out, queries.type(), queries.number(query));
    }
    out.endField("query", 0);
    writeHits(out, 1, row, rank -> writeHitId(out, hits, query, rank));
    writeHits(out, 2, row, rank -> out.addDouble(hits.distance(query, rank)));
    if (!layout.columns().isEmpty()) {
      writeColumns(out, row);
    }
    if (layout.flagsMore()) {
      out.startField("more", schema.getFieldCount() - 1);
      out.addBoolean(row.block().more().get(query));
      out.endField("more", schema.getFieldCount() - 1);
    }
    out.endMessage();
  }

  /** A field for one hit, or a list for all of a query's. */
  private Type hitField(String name, ColumnType type, Type.Repetition repetition) {
    return layout.pairs()
        ? ParquetTypes.field(name, type, repetition)
        : Types.requiredList().element(ParquetTypes.field("element", type, repetition)).named(name);
  }

  private void writeHits(RecordConsumer out, int field, Row row, IntConsumer value) {
    String name = schema.getFieldName(field);
    out.startField(name, field);
    if (layout.pairs()) {
      value.accept(row.rank());
    } else {
      ParquetTypes.writeList(
          out,
          row.block().hits().count(row.query()),
          rank -> {
            out.startField("element", 0);
            value.accept(rank);
            out.endField("element", 0);
          });
    }
    out.endField(name, field);
  }

  private void writeColumns(RecordConsumer out, Row row) {
    Hits hits = row.block().hits();
    int first = hits.start(row.query());
    out.startField("columns", 3);
    out.startGroup();
    for (int field = 0; field < layout.columns().size(); field++) {
      Column column = layout.columns().get(field);
      Values values = row.block().values(column);
      if (layout.pairs()) {
        ParquetTypes.writeField(out, column.name(), field, values, first + row.rank());
      } else {
        out.startField(column.name(), field);
        ParquetTypes.writeList(out, values, first, first + hits.count(row.query()));
        out.endField(column.name(), field);
      }
    }
    out.endGroup();
    out.endField("columns", 3);
  }

  private void writeHitId(RecordConsumer out, Hits hits, int query, int rank) {
    if (hits.idType() == IdType.STRING) {
      out.addBinary(Binary.fromString(hits.idText(query, rank)));
    } else {
      writeNumberId(out, hits.idType(), hits.id(query, rank));
    }
  }

  private void writeNumberId(RecordConsumer out, IdType type, long id) {
    if (type == IdType.UINT64 && layout.decimalIds()) {
      ParquetTypes.writeDecimal(
          out, HitsLayout.UINT64_AS_DECIMAL, new BigInteger(Long.toUnsignedString(id)));
    } else {
      out.addLong(id);
    }
  }
}
