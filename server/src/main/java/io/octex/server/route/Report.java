package io.octex.server.route;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.octex.server.http.Upstream;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a backend that is up has told the router.
 *
 * @param index the location that it opened
 * @param offers the states that it can answer from, newest first; there is at least one
 */
record Report(String index, List<Offer> offers) {
  private static final ObjectMapper JSON = new ObjectMapper();

  static Report parse(Backend backend, byte[] answer) throws IOException {
    JsonNode report = JSON.readTree(answer);
    List<Offer> offers =
        report.required("states").properties().stream()
            .map(state -> Offer.of(backend, state.getKey(), state.getValue()))
            .toList();
    if (offers.isEmpty()) {
      throw new IOException("it has no state");
    }
    return new Report(report.required("index").asText(), offers);
  }

  /** The message of a backend's refusal. */
  static String errorOf(Upstream.Reply reply) {
    String status = "status " + reply.status();
    try {
      return JSON.readTree(reply.body()).path("error").asText(status);
    } catch (IOException e) {
      return status;
    }
  }

  /** The state that it came to last. */
  Offer newest() {
    return offers.get(0);
  }

  /** Whether it has both states, and came to the first one later. */
  boolean ranksAbove(State one, State other) {
    List<State> states = offers.stream().map(Offer::state).toList();
    return states.contains(one) && states.indexOf(one) < states.indexOf(other);
  }

  /** The newest state of each build that it has. */
  Collection<State> heads() {
    Map<String, State> heads = new LinkedHashMap<>();
    offers.forEach(offer -> heads.putIfAbsent(offer.state().build(), offer.state()));
    return heads.values();
  }
}
