package io.octex.server.http;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.octex.lattice.data.InvalidInputException;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What a router and its backends say to each other, which is no part of the users' API. A router
 * passes the bodies of a batch's searches on unchanged, one after another, so that the backend
 * reads exactly what the clients wrote. If they differ only in their vectors, it sends those as
 * floats, and just the first body.
 */
public final class RouterProtocol {
  /** Holds a state and its build, and lists the states that the backend can answer from. */
  public static final String STATES = "/router/states";

  /** Answers once the backend has looked for upserts and deletes. */
  public static final String REFRESH = "/router/refresh";

  /** Takes a search by ids, and gives the stored vectors of those that the backend has. */
  public static final String VECTORS = "/router/vectors";

  /**
   * Names the state to hold or to answer from. A backend that lacks it answers a search with 410.
   */
  public static final String STATE_HEADER = "octex-state";

  public static final String BUILD_HEADER = "octex-build";

  /** How many bytes of vectors come before a search's body. They replace any that it has. */
  public static final String VECTOR_BYTES_HEADER = "octex-vector-bytes";

  /** How many vectors those are. */
  public static final String QUERIES_HEADER = "octex-queries";

  /** The lengths of the bodies, with commas between them. */
  public static final String PARTS_HEADER = "octex-parts";

  /** The most bytes that the stored vectors of one search may take. */
  public static final int MOST_VECTOR_BYTES =
      (int) Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 8);

  private RouterProtocol() {}

  public static HttpException stateIsGone() {
    return new HttpException(HttpResponseStatus.GONE, "the server no longer has that state");
  }

  public static String lengthsOf(List<ByteBuffer> bodies) {
    return bodies.stream()
        .map(body -> Integer.toString(body.remaining()))
        .collect(Collectors.joining(","));
  }

  /** Cuts those bodies apart again. A client's request is one part. */
  public static List<ByteBuffer> parts(HttpHeaders headers, ByteBuffer bodies) {
    String lengths = headers.get(PARTS_HEADER);
    if (lengths == null) {
      return List.of(bodies);
    }
    List<ByteBuffer> parts = new ArrayList<>();
    int at = 0;
    try {
      for (String length : lengths.split(",", -1)) {
        parts.add(bodies.slice(at, Integer.parseInt(length)));
        at += Integer.parseInt(length);
      }
    } catch (NumberFormatException | IndexOutOfBoundsException e) {
      throw new InvalidInputException(PARTS_HEADER + " does not match the body", e);
    }
    return parts;
  }

  public static int vectorBytes(HttpHeaders headers) {
    int bytes = headers.getInt(VECTOR_BYTES_HEADER, 0);
    InvalidInputException.check(bytes >= 0, VECTOR_BYTES_HEADER + " is negative");
    return checkVectorBytes(bytes);
  }

  public static int checkVectorBytes(long bytes) {
    if (bytes > MOST_VECTOR_BYTES) {
      throw HttpException.tooLarge(
          "the ids' vectors take more than " + MOST_VECTOR_BYTES + " bytes; send fewer at a time");
    }
    return (int) bytes;
  }

  /** The answer of {@link #VECTORS}: for each id that was found, its query's number and vector. */
  public static void writeFound(List<Optional<float[]>> vectors, ResponseBody body) {
    for (int query = 0; query < vectors.size(); query++) {
      float[] vector = vectors.get(query).orElse(null);
      if (vector != null) {
        ByteBuffer entry = ByteBuffer.allocate(Integer.BYTES + vector.length * Float.BYTES);
        entry.putInt(query).asFloatBuffer().put(vector);
        body.write(entry.rewind());
      }
    }
  }

  /** Copies such an answer's vectors to their places among those of all queries, and marks them. */
  public static void readFound(byte[] answer, int dimension, ByteBuffer vectors, BitSet found) {
    int bytes = dimension * Float.BYTES;
    for (int at = 0; at < answer.length; at += Integer.BYTES + bytes) {
      int query = ByteBuffer.wrap(answer).getInt(at);
      vectors.put(Math.multiplyExact(query, bytes), answer, at + Integer.BYTES, bytes);
      found.set(query);
    }
  }

  /** The vectors, which have one dimension, one after another. */
  public static ByteBuffer writeVectors(List<float[]> vectors) {
    ByteBuffer bytes = ByteBuffer.allocate(vectors.size() * vectors.get(0).length * Float.BYTES);
    vectors.forEach(bytes.asFloatBuffer()::put);
    return bytes;
  }

  /** Cuts the vectors of all queries apart again. */
  public static List<float[]> readVectors(ByteBuffer bytes, int queries) {
    FloatBuffer values = bytes.asFloatBuffer();
    InvalidInputException.check(
        queries > 0 && values.remaining() % queries == 0, "the vectors do not match the queries");
    int dimension = values.remaining() / queries;
    List<float[]> vectors = new ArrayList<>();
    for (int query = 0; query < queries; query++) {
      vectors.add(new float[dimension]);
      values.get(vectors.get(query));
    }
    return vectors;
  }
}
