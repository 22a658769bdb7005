package io.octex.server.route;

import com.fasterxml.jackson.databind.JsonNode;
import io.octex.lattice.data.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The shards of one state that one backend can search.
 *
 * @param version as the backend's {@code /version} would describe that state
 */
record Offer(Backend backend, State state, List<Integer> shards, JsonNode version) {
  static Offer of(Backend backend, String name, JsonNode version) {
    State state =
        new State(
            name,
            version.required("build").asText(),
            version.requiredAt("/pending/place").asText(),
            version.required("label").asText(),
            Metric.valueOf(version.required("metric").asText().toUpperCase(Locale.ROOT)),
            version.required("dimension").asInt(),
            version.required("allShards").asInt());
    List<Integer> shards = new ArrayList<>();
    version.required("shards").forEach(shard -> shards.add(shard.asInt()));
    return new Offer(backend, state, List.copyOf(shards), version);
  }

  /** Why the backend's last refresh failed, if it did. */
  Optional<String> failure() {
    return Optional.ofNullable(version.path("failure").textValue());
  }
}
