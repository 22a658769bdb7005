package io.octex.server.route;

import io.octex.runtime.Answer;
import io.octex.runtime.column.Excerpt;
import io.octex.server.http.Call;
import io.octex.server.http.HttpException;
import io.octex.server.http.RouterProtocol;
import io.octex.wire.ArrowAnswerReader;
import io.octex.wire.SearchRequest;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** One batch of searches on its way through the backends. */
public final class RoutedSearch extends RoutedCall<Answer> {
  private static final ByteBuffer NO_VECTORS = ByteBuffer.allocate(0);

  private final List<ByteBuffer> bodies;

  /** The vectors of all calls, if the first one's body stands for the others; else empty. */
  private final ByteBuffer gathered;

  /** The first call, which has the format of all, and is charged for their memory. */
  private final Call call;

  private final int queries;
  private final int k;

  /** The ids whose stored vectors are the queries; empty if the request has its own. */
  private final List<String> ids;

  /** What backends have found of those, all for one state. */
  private final Map<List<Integer>, byte[]> vectorsByShards = new HashMap<>();

  public RoutedSearch(
      Fleet fleet,
      List<Call> calls,
      SearchRequest request,
      CompletableFuture<Void> abandoned,
      Executor workers) {
    super(fleet, calls.get(0), abandoned, workers);
    boolean alike =
        calls.size() > 1
            && request.differsOnlyInVectors()
            && request.vectors().stream().map(vector -> vector.length).distinct().count() == 1;
    gathered = alike ? RouterProtocol.writeVectors(request.vectors()) : NO_VECTORS;
    bodies = calls.stream().limit(alike ? 1 : calls.size()).map(Call::body).toList();
    call = calls.get(0);
    queries = request.queries();
    k = request.common().options().k();
    ids = request.common().byIds() ? request.ids() : List.of();
  }

  @Override
  CompletableFuture<Answer> attempt(List<Offer> cover) {
    return ids.isEmpty() ? search(cover, gathered) : searchByIds(cover);
  }

  @Override
  void forgetAnswers() {
    super.forgetAnswers();
    vectorsByShards.clear();
  }

  /** An id's vector is in one shard group only, so all are asked for it before any can search. */
  private CompletableFuture<Answer> searchByIds(List<Offer> cover) {
    int dimension = cover.get(0).state().dimension();
    int bytes = RouterProtocol.checkVectorBytes((long) queries * dimension * Float.BYTES);
    return ask(
            cover,
            message(RouterProtocol.VECTORS, NO_VECTORS),
            vectorsByShards,
            (offer, answer) -> answer)
        .thenCompose(
            answers ->
                answers.isEmpty() ? retry() : search(cover, vectors(answers, dimension, bytes)));
  }

  private ByteBuffer vectors(List<byte[]> answers, int dimension, int bytes) {
    call.memory().addBytes(bytes);
    ByteBuffer vectors = ByteBuffer.allocate(bytes);
    BitSet found = new BitSet();
    answers.forEach(answer -> RouterProtocol.readFound(answer, dimension, vectors, found));
    int absent = found.nextClearBit(0);
    if (absent < queries) {
      throw HttpException.badRequest(
          "query " + absent + ": the index has no id '" + Excerpt.of(ids.get(absent)) + "'");
    }
    return vectors;
  }

  private CompletableFuture<Answer> search(List<Offer> cover, ByteBuffer vectors) {
    Reader<Answer> reader =
        (offer, answer) ->
            ArrowAnswerReader.read(answer, offer.state().source(k), offer.shards(), queries);
    return askAndMerge(cover, message("/search", vectors), reader, Answer::merge);
  }

  private Message message(String path, ByteBuffer vectors) {
    return new Message(
        path,
        Map.of(
            RouterProtocol.VECTOR_BYTES_HEADER,
            Integer.toString(vectors.remaining()),
            RouterProtocol.QUERIES_HEADER,
            Integer.toString(queries),
            RouterProtocol.PARTS_HEADER,
            RouterProtocol.lengthsOf(bodies)),
        Stream.concat(Stream.of(vectors), bodies.stream()).toList());
  }
}
