package io.octex.builder.join;

import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.runtime.Answer;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Hits as Spark's rows, with the columns that Spark finds in the Parquet of {@code octex search}.
 */
final class HitRows {
  private static final int UINT64_DIGITS = 20;

  private HitRows() {}

  static StructType schema(IdType queries, IdType hits) {
    return new StructType()
        .add("query", type(queries), false)
        .add("ids", DataTypes.createArrayType(type(hits), false), false)
        .add("distances", DataTypes.createArrayType(DataTypes.DoubleType, false), false);
  }

  /** One row for each query. An answer that lacks a shard is refused. */
  static Iterator<Row> of(JoinTask.Answered answered) {
    Hits hits = Answer.merge(List.of(answered.answer())).hits();
    return IntStream.range(0, hits.queries())
        .mapToObj(query -> row(answered.queries(), hits, query))
        .iterator();
  }

  private static Row row(Ids queries, Hits hits, int query) {
    Object[] ids = new Object[hits.count(query)];
    Object[] distances = new Object[ids.length];
    for (int rank = 0; rank < ids.length; rank++) {
      ids[rank] =
          hits.idType() == IdType.INT64
              ? hits.id(query, rank)
              : fromText(hits.idType(), hits.idText(query, rank));
      distances[rank] = hits.distance(query, rank);
    }
    Object id =
        queries.type() == IdType.INT64
            ? queries.number(query)
            : fromText(queries.type(), queries.text(query));
    return RowFactory.create(id, ids, distances);
  }

  private static Object fromText(IdType type, String id) {
    return type == IdType.UINT64 ? new BigDecimal(id) : id;
  }

  private static DataType type(IdType type) {
    return switch (type) {
      case INT64 -> DataTypes.LongType;
      case UINT64 -> DataTypes.createDecimalType(UINT64_DIGITS, 0);
      case STRING -> DataTypes.StringType;
    };
  }
}
