package io.octex.format.view;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.octex.format.IndexException;
import io.octex.format.history.Commits;
import io.octex.format.history.NumberedFiles;
import io.octex.format.json.JsonFiles;
import io.octex.format.log.Change;
import io.octex.format.log.Keys;
import io.octex.format.log.Sequences;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The changes whose ids a build's input has taken over: all that the log held when the build
 * looked, less those that it left. A change that landed later is not among them, whatever its
 * sequence.
 *
 * @param name of its file; empty for {@link #NONE}
 * @param left the changes that were seen and not settled
 * @param ahead the settled changes that equal an input which is said to be older than they are. The
 *     row may have changed and changed back, so a later input that still lags may differ again.
 * @param deletes the names of the deletes that are older than the build
 */
public record Settlement(
    String name, Sequences seen, ChangeSet left, ChangeSet ahead, Set<String> deletes) {
  static final Settlement NONE =
      new Settlement("", Sequences.NONE, ChangeSet.NONE, ChangeSet.NONE, Set.of());

  public static Settlement read(NumberedFiles stored, Optional<String> name) throws IOException {
    return name.isEmpty() ? NONE : stored.read(name.get(), json -> parse(name.get(), json));
  }

  /** The one by which the build's readers go. */
  public static Settlement inForce(BuildFiles build) throws IOException {
    NumberedFiles stored = NumberedFiles.settlements(build);
    return read(stored, stored.inForce());
  }

  /**
   * That of the live commit. Where that is damaged, the one before stands in, so that a new build
   * can still repair the index.
   */
  public static Settlement ofLiveVersion(Storage storage) throws IOException {
    Commits commits = new Commits(storage);
    for (Commits.Name name : commits.names()) {
      try {
        return read(
            NumberedFiles.settlements(new BuildFiles(storage, name.build())),
            commits.read(name).settlement());
      } catch (IndexException.Corrupt | IndexException.Missing e) {
        // What only the damaged one had settled is compared with the input again.
      }
    }
    return NONE;
  }

  public boolean settles(Change change) {
    return seen.contains(change.sequence()) && !left.contains(change);
  }

  /**
   * Whether the log may forget a change. An older one that is still to land would take its place.
   */
  public boolean settlesForGood(Change change) {
    return settles(change) && !ahead.contains(change) && seen.containsUpTo(change.sequence());
  }

  /**
   * The changes that a reader must hold. One that is settled with all before it, and overrides no
   * delete, has no effect.
   */
  Predicate<Keys.Stamp> mattering() {
    long firstLeft = left.lowestSequence();
    return stamp ->
        stamp.sequence() >= firstLeft
            || !seen.containsUpTo(stamp.sequence())
            || !stamp.overrides().isEmpty();
  }

  /** Returns the name of the new file. */
  public String write(BuildFiles build) throws IOException {
    ObjectNode json = JsonFiles.object().put("seen", seen.toString());
    json.set("left", left.json());
    json.set("ahead", ahead.json());
    new TreeSet<>(deletes).forEach(json.putArray("deletes")::add);
    return NumberedFiles.settlements(build).write(json);
  }

  private static Settlement parse(String name, JsonNode json) {
    return new Settlement(
        name,
        Sequences.parse(json.required("seen").asText()),
        ChangeSet.parse(json.required("left")),
        ChangeSet.parse(json.required("ahead")),
        json.has("deletes")
            ? Set.copyOf(JsonFiles.list(json, "deletes", JsonNode::asText))
            : Set.of());
  }

  /** Some changes, each known by its sequence and its id. */
  public record ChangeSet(Map<Long, Set<String>> ids) {
    static final ChangeSet NONE = new ChangeSet(Map.of());

    public static ChangeSet of(Stream<Change> changes) {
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

    public boolean contains(Change change) {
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
}
