package io.octex.files.hits;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.io.OutputStream;

/** Writes one line of JSON for each query. */
public final class JsonHitsEncoder implements HitsEncoder {
  private final JsonGenerator json;

  JsonHitsEncoder(OutputStream stream) throws IOException {
    json = new JsonFactory().setRootValueSeparator(null).createGenerator(stream);
  }

  @Override
  public void write(Ids queryIds, Hits hits) throws IOException {
    for (int query = 0; query < hits.queries(); query++) {
      json.writeStartObject();
      json.writeFieldName("query");
      writeId(json, queryIds.text(query), queryIds.type() == IdType.STRING);
      writeHits(json, hits, query, false);
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }

  /** Writes one query's {@code ids} and {@code distances} into the object that is open. */
  public static void writeHits(JsonGenerator json, Hits hits, int query, boolean stringIds)
      throws IOException {
    json.writeArrayFieldStart("ids");
    for (int rank = 0; rank < hits.count(query); rank++) {
      writeId(json, hits.idText(query, rank), stringIds || hits.idType() == IdType.STRING);
    }
    json.writeEndArray();
    json.writeArrayFieldStart("distances");
    for (int rank = 0; rank < hits.count(query); rank++) {
      json.writeNumber(hits.distance(query, rank));
    }
    json.writeEndArray();
  }

  /** A number is written from its text too, since a long cannot hold an unsigned id. */
  private static void writeId(JsonGenerator json, String text, boolean quoted) throws IOException {
    if (quoted) {
      json.writeString(text);
    } else {
      json.writeNumber(text);
    }
  }

  @Override
  public void close() throws IOException {
    json.close();
  }
}
