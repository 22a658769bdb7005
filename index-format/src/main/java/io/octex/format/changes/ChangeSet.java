package io.octex.format.changes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.octex.format.json.JsonFiles;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Some changes, each known by its sequence and its id. */
record ChangeSet(Map<Long, Set<String>> ids) {
  static final ChangeSet NONE = new ChangeSet(Map.of());

  static ChangeSet of(Stream<Change> changes) {
    Map<Long, Set<String>> ids = new TreeMap<>();
    changes.forEach(c -> ids.computeIfAbsent(c.sequence(), key -> new TreeSet<>()).add(c.id()));
    return new ChangeSet(ids);
  }

  static ChangeSet parse(JsonNode json) {
    Map<Long, Set<String>> ids = new HashMap<>();
    json.fieldNames()
        .forEachRemaining(
            sequence ->
                ids.put(
                    Long.valueOf(sequence),
                    new HashSet<>(JsonFiles.list(json, sequence, JsonNode::asText))));
    return new ChangeSet(ids);
  }

  boolean contains(Change change) {
    return ids.getOrDefault(change.sequence(), Set.of()).contains(change.id());
  }

  /** {@link Long#MAX_VALUE} if it is empty. */
  long lowestSequence() {
    return ids.keySet().stream().min(Long::compare).orElse(Long.MAX_VALUE);
  }

  ObjectNode json() {
    ObjectNode json = JsonFiles.object();
    ids.forEach((sequence, some) -> some.forEach(json.putArray(sequence.toString())::add));
    return json;
  }
}
