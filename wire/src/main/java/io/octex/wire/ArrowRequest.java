package io.octex.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.lattice.data.InvalidInputException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.ArrowType.ArrowTypeID;
import org.jspecify.annotations.Nullable;

/**
 * Reads a search from an Arrow stream with a row for each query. Its columns are {@code vector},
 * {@code id} and the values of parameters, and the schema's metadata holds the other fields as
 * JSON.
 */
public final class ArrowRequest {
  private static final ByteBuffer METADATA_KEY = UTF_8.encode("octex");
  private static final Set<ArrowTypeID> NUMBERS =
      Set.of(ArrowTypeID.FloatingPoint, ArrowTypeID.Int);
  private static final Set<ArrowTypeID> IDS =
      Set.of(ArrowTypeID.Int, ArrowTypeID.Utf8, ArrowTypeID.LargeUtf8);

  /** Takes one row of a column. */
  private interface Sink {
    void add(ArrowArray array, int row);
  }

  private ArrowRequest() {}

  /** The body must be on the heap. */
  public static SearchFields read(ByteBuffer body, SearchFields fields) {
    try {
      return read(new ArrowStream(body), fields);
    } catch (InvalidInputException
        | SearchFields.TooLargeException
        | RejectedExecutionException e) {
      throw e;
    } catch (RuntimeException e) {
      // Damaged metadata makes the generated accessors fail in many ways.
      throw new InvalidInputException("the Arrow stream is damaged", e);
    }
  }

  private static SearchFields read(ArrowStream stream, SearchFields fields) {
    stream.metadata(METADATA_KEY).ifPresent(json -> JsonRequest.read(json, fields));
    InvalidInputException.check(
        fields.vectors == null && fields.ids == null,
        "in an Arrow stream the queries are the columns vector and id, and no part of the metadata");
    Set<String> names = new HashSet<>(fields.queryParams.keySet());
    List<Sink> sinks = new ArrayList<>();
    for (ArrowStream.StreamColumn column : stream.columns()) {
      InvalidInputException.check(
          names.add(column.name()), "'" + column.name() + "' is given twice");
      sinks.add(sink(column, fields));
    }
    for (Optional<ArrowStream.ArrowBatch> next = stream.nextBatch();
        next.isPresent();
        next = stream.nextBatch()) {
      ArrowStream.ArrowBatch batch = next.get();
      fields.checkHits((long) fields.queries + batch.rows());
      for (int column = 0; column < sinks.size(); column++) {
        ArrowArray array = new ArrowArray(stream.columns().get(column), batch);
        boolean isVector = stream.columns().get(column).name().equals("vector");
        for (int row = 0; row < batch.rows(); row++) {
          fields.hold(array.heapBytes(row, isVector));
          sinks.get(column).add(array, row);
        }
      }
      fields.queries += batch.rows();
    }
    return fields;
  }

  private static Sink sink(ArrowStream.StreamColumn column, SearchFields fields) {
    if (column.name().equals("vector")) {
      ArrowType element = column.element();
      if (element == null || !NUMBERS.contains(element.getTypeID())) {
        throw column.mismatch("lists of numbers");
      }
      List<float[]> vectors = new ArrayList<>();
      fields.vectors = vectors;
      return (array, row) -> vectors.add(array.vector(row, vectors.size()));
    }
    if (column.name().equals("id")) {
      if (!IDS.contains(column.type().getTypeID())) {
        throw column.mismatch("integers or strings");
      }
      List<String> ids = new ArrayList<>();
      fields.ids = ids;
      return (array, row) -> ids.add(id(array.get(row), ids.size()));
    }
    List<@Nullable Object> values = new ArrayList<>();
    fields.queryParams.put(column.name(), values);
    return (array, row) -> values.add(array.get(row));
  }

  private static String id(@Nullable Object id, int query) {
    if (id == null) {
      throw new InvalidInputException("query " + query + ": the id is null");
    }
    return id.toString();
  }
}
