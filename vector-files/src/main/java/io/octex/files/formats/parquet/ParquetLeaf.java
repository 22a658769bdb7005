package io.octex.files.formats.parquet;

import java.io.Serializable;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;

/**
 * A stored column of a Parquet file. Unlike the library's descriptor, it is serializable, so it can
 * be sent to a task.
 *
 * @param presentLevel the definition level of a value that is not null
 */
record ParquetLeaf(
    List<String> path,
    PrimitiveTypeName type,
    int typeLength,
    int repetitionLevel,
    int presentLevel)
    implements Serializable {
  ColumnDescriptor descriptor() {
    PrimitiveType primitive =
        Types.optional(type).length(typeLength).named(path.get(path.size() - 1));
    return new ColumnDescriptor(
        path.toArray(String[]::new), primitive, repetitionLevel, presentLevel);
  }
}
