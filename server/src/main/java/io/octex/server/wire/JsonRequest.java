package io.octex.server.wire;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Limits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** Reads a search from JSON. An unknown field or a value of the wrong type is an error. */
public final class JsonRequest {
  public static final List<String> FIELDS =
      List.of(
          "vector",
          "vectors",
          "id",
          "ids",
          "k",
          "recall",
          "label",
          "allow",
          "deny",
          "where",
          "params",
          "queryParams",
          "select",
          "maxDistance",
          "excludeSelf",
          "stringIds");

  /** NaN and Infinity are read so that the index refuses them, and names the query. */
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build();

  private final JsonParser json;
  private final JsonValues values;
  private final SearchFields fields;

  private JsonRequest(JsonParser json, SearchFields fields) {
    this.json = json;
    this.fields = fields;
    values = new JsonValues(json, fields);
  }

  /** The body must be on the heap. */
  public static SearchFields read(ByteBuffer body, SearchFields fields) {
    try (JsonParser json =
        JSON.createParser(body.array(), body.arrayOffset() + body.position(), body.remaining())) {
      new JsonRequest(json, fields).readObject();
      return fields;
    } catch (JsonEOFException e) {
      throw new InvalidInputException("malformed JSON: the body ends too soon", e);
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      throw new InvalidInputException(
          "malformed JSON"
              + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr())
              + ": "
              + e.getOriginalMessage(),
          e);
    } catch (IOException e) {
      throw new InvalidInputException("malformed JSON: " + e.getMessage(), e);
    }
  }

  private void readObject() throws IOException {
    json.nextToken();
    values.forEachField("the body", this::readField);
    InvalidInputException.check(json.nextToken() == null, "the body has more than one JSON value");
    if (fields.vectors != null) {
      fields.queries = fields.vectors.size();
    } else if (fields.ids != null) {
      fields.queries = fields.ids.size();
    }
  }

  private void readField(String field) throws IOException {
    switch (field) {
      case "vector", "vectors" -> {
        InvalidInputException.check(fields.vectors == null, "the body has both vector and vectors");
        fields.vectors = queries(field, "an array of arrays of numbers", values::vector);
      }
      case "id", "ids" -> {
        InvalidInputException.check(fields.ids == null, "the body has both id and ids");
        fields.ids = queries(field, "an array of ids", values::id);
      }
      case "k" -> fields.k = values.integer(field, "an integer from 1 to " + Limits.MAX_K);
      case "recall" -> fields.recall = values.number(field);
      case "label" -> fields.label = values.string(field);
      case "allow" -> fields.allow = values.array(field, "an array of ids", values::id);
      case "deny" -> fields.deny = values.array(field, "an array of ids", values::id);
      case "where" -> fields.where = values.string(field);
      case "params" ->
          values.forEachField(
              field, name -> fields.params.put(name, values.parameter(field + "." + name)));
      case "queryParams" ->
          values.forEachField(
              field,
              name -> fields.queryParams.put(name, values.parameters(field + "." + name, true)));
      case "select" -> fields.select = values.array(field, "an array of names", values::string);
      case "maxDistance" -> fields.maxDistance = values.number(field);
      case "excludeSelf" -> fields.excludeSelf = values.bool(field);
      case "stringIds" -> fields.stringIds = values.bool(field);
      default ->
          throw new InvalidInputException(
              "unknown field '" + field + "'; the fields are " + String.join(", ", FIELDS));
    }
  }

  /**
   * A field in the plural holds an array of queries, which is refused as soon as it is too long.
   */
  private <T> List<T> queries(String field, String wanted, JsonValues.Reader<T> query)
      throws IOException {
    if (!field.endsWith("s")) {
      return List.of(query.read(field));
    }
    fields.queries = 0;
    return values.array(
        field,
        wanted,
        name -> {
          fields.checkHits(++fields.queries);
          return query.read(name);
        });
  }
}
