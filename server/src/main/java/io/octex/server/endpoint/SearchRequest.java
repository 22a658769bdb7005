package io.octex.server.endpoint;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Limits;
import io.octex.runtime.SearchOptions;
import io.octex.server.http.HttpException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The body of a search. Parsing is strict: an unknown field or a value of the wrong type is an
 * error.
 */
final class SearchRequest {
  /** NaN and Infinity are read so that the index refuses them, and names the query. */
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build();

  private final JsonParser json;
  private final int maxHits;
  private final List<float[]> vectors = new ArrayList<>();
  private float[] scratch = new float[128];
  private boolean hasVectors;
  private int k = 10;
  private @Nullable Double recall;
  private @Nullable String label;
  private @Nullable List<String> allow;
  private @Nullable List<String> deny;
  private boolean stringIds;

  private SearchRequest(JsonParser json, int maxHits) {
    this.json = json;
    this.maxHits = maxHits;
  }

  static SearchRequest parse(byte[] body, int maxHits) {
    try (JsonParser json = JSON.createParser(body)) {
      SearchRequest request = new SearchRequest(json, maxHits);
      request.readObject();
      return request;
    } catch (JsonEOFException e) {
      throw HttpException.badRequest("malformed JSON: the body ends too soon");
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      throw HttpException.badRequest(
          "malformed JSON"
              + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr())
              + ": "
              + e.getOriginalMessage());
    } catch (IOException e) {
      throw HttpException.badRequest("malformed JSON: " + e.getMessage());
    }
  }

  float[][] vectors() {
    return vectors.toArray(float[][]::new);
  }

  SearchOptions options(FilterCache filters) {
    SearchOptions search = SearchOptions.k(k).withFilter(filters.of(allow, deny));
    search = recall == null ? search : search.withRecall(recall);
    return label == null ? search : search.withLabel(label);
  }

  long hits() {
    return (long) vectors.size() * k;
  }

  boolean stringIds() {
    return stringIds;
  }

  private void readObject() throws IOException {
    expect(json.nextToken() == JsonToken.START_OBJECT, "the body", "a JSON object");
    for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
      readField(field, json.nextToken());
    }
    if (json.nextToken() != null) {
      throw HttpException.badRequest("the body has more than one JSON value");
    }
    if (!hasVectors) {
      throw HttpException.badRequest("the body has neither vector nor vectors");
    }
    InvalidInputException.checkRange("k", k, 1, Limits.MAX_K);
    checkHits(hits());
  }

  private void readField(String field, JsonToken value) throws IOException {
    switch (field) {
      case "vector", "vectors" -> readVectors(field);
      case "k" -> {
        expect(
            value == JsonToken.VALUE_NUMBER_INT
                && json.getNumberType() == JsonParser.NumberType.INT,
            field,
            "an integer from 1 to " + Limits.MAX_K);
        k = json.getIntValue();
      }
      case "recall" -> {
        expect(value.isNumeric(), field, "a number");
        recall = json.getDoubleValue();
      }
      case "label" -> {
        expect(value == JsonToken.VALUE_STRING, field, "a string");
        label = json.getText();
      }
      case "allow" -> allow = readIds(field);
      case "deny" -> deny = readIds(field);
      case "stringIds" -> {
        expect(value.isBoolean(), field, "true or false");
        stringIds = json.getBooleanValue();
      }
      default ->
          throw HttpException.badRequest(
              "unknown field '"
                  + field
                  + "'; the fields are vector, vectors, k, recall, label, allow, deny and stringIds");
    }
  }

  private void readVectors(String field) throws IOException {
    if (hasVectors) {
      throw HttpException.badRequest("the body has both vector and vectors");
    }
    hasVectors = true;
    if (field.equals("vector")) {
      vectors.add(readVector("vector"));
      return;
    }
    expect(json.isExpectedStartArrayToken(), field, "an array of arrays of numbers");
    while (json.nextToken() != JsonToken.END_ARRAY) {
      checkHits(vectors.size() + 1L);
      vectors.add(readVector("vectors[" + vectors.size() + "]"));
    }
  }

  private float[] readVector(String name) throws IOException {
    expect(json.isExpectedStartArrayToken(), name, "an array of numbers");
    int length = 0;
    while (json.nextToken() != JsonToken.END_ARRAY) {
      if (!json.currentToken().isNumeric()) {
        throw mismatch(name + "[" + length + "]", "a number");
      }
      if (length == scratch.length) {
        scratch = Arrays.copyOf(scratch, 2 * length);
      }
      scratch[length++] = json.getFloatValue();
    }
    return Arrays.copyOf(scratch, length);
  }

  /**
   * Reads ids as text, which holds any id exactly. A float such as 1e18 is refused, since the
   * client may have rounded it.
   */
  private List<String> readIds(String field) throws IOException {
    expect(json.isExpectedStartArrayToken(), field, "an array of ids");
    List<String> ids = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      switch (json.currentToken()) {
        case VALUE_STRING -> ids.add(json.getText());
        case VALUE_NUMBER_INT -> ids.add(json.getNumberValue().toString());
        default -> throw mismatch(field + "[" + ids.size() + "]", "an integer or a string");
      }
    }
    return ids;
  }

  private void checkHits(long hits) {
    if (hits > maxHits) {
      throw HttpException.tooLarge(
          "queries times k is above the limit of " + maxHits + " hits; send fewer at a time");
    }
  }

  private void expect(boolean holds, String name, String wanted) throws IOException {
    if (!holds) {
      throw mismatch(name, wanted);
    }
  }

  private HttpException mismatch(String name, String wanted) throws IOException {
    JsonToken token = json.currentToken();
    String found;
    if (token == null) {
      found = "empty";
    } else if (token.isStructStart()) {
      found = token == JsonToken.START_ARRAY ? "an array" : "an object";
    } else {
      found = token == JsonToken.VALUE_STRING ? "a string" : json.getText();
    }
    return HttpException.badRequest(name + " must be " + wanted + ", not " + found);
  }
}
