package io.octex.builder.stage;

import io.octex.builder.input.Input;
import io.octex.builder.plan.InputSummary;
import io.octex.builder.spark.Serialized;
import io.octex.format.IndexException;
import io.octex.format.Manifest;
import io.octex.format.PartFiles;
import io.octex.format.history.Commit;
import io.octex.format.history.Commits;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import io.octex.lattice.column.Column;
import io.octex.lattice.model.VectorFormat;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.util.CollectionAccumulator;

/**
 * Some of the live version's rows, by which a build tells a broken input. Rows are dealt to parts
 * and ordered by a hash, so those of the first parts are a random sample.
 */
final class LiveSample {
  private static final int VECTORS = 256;

  /** Fewer values than this may well all become null in a day. */
  private static final int MIN_VALUES = 10;

  /**
   * What a scan has found of the input.
   *
   * @param vectors a random sample
   * @param filled the share of the rows that are not null, by column
   */
  record Profile(List<float[]> vectors, Map<String, Double> filled) {
    static Profile of(Input input, InputSummary summary) {
      Map<String, Double> filled = new HashMap<>();
      for (int i = 0; i < input.valueColumns().size(); i++) {
        filled.put(input.valueColumns().get(i).name(), (double) summary.values(i) / summary.rows());
      }
      return new Profile(Arrays.stream(summary.sample().vectors()).limit(VECTORS).toList(), filled);
    }
  }

  /** The input's vector for the id of a sampled row. */
  private record Match(int place, float[] vector) implements Serializable {}

  private final Manifest live;
  private final VectorFormat format;

  /** As stored, which is in the live version's own space. */
  private final List<float[]> vectors = new ArrayList<>();

  /** The place of each vector, by the hash of one of its ids. */
  private final HashMap<Long, Integer> places = new HashMap<>();

  /** How many of the sampled rows are not null, by column. */
  private final Map<String, Long> values = new HashMap<>();

  private final CollectionAccumulator<Serialized<Match>> matches = new CollectionAccumulator<>();
  private long rows;

  private LiveSample(Version version) throws IOException {
    live = version.manifest();
    format = version.files().readModel(live).format();
    for (PartFiles part :
        live.shards().stream().flatMap(shard -> shard.parts().stream()).toList()) {
      if (vectors.size() < VECTORS) {
        add(version.files(), List.of(part));
      }
    }
  }

  /** Empty if nothing is live, or if that is damaged, since a build is the way to repair it. */
  static Optional<LiveSample> read(Storage storage) throws IOException {
    try {
      Commit commit = new Commits(storage).latest().orElse(null);
      return commit == null
          ? Optional.empty()
          : Optional.of(new LiveSample(Version.of(storage, commit)));
    } catch (IndexException e) {
      return Optional.empty();
    }
  }

  /** The same input, whose scan also picks out the vectors of the sampled ids. */
  Input watch(Input input) {
    input.blocks().context().register(matches);
    return watch(input, places, matches);
  }

  /** Why the scanned input looks broken beside the live version. */
  List<String> faults(Manifest build, Profile input) {
    List<String> faults = new ArrayList<>();
    for (Column column : live.columns()) {
      long count = values.getOrDefault(column.name(), 0L);
      double before = (double) count / rows;
      double now = input.filled().getOrDefault(column.name(), before);
      if (count >= MIN_VALUES && 10 * now < before) {
        faults.add(
            String.format(
                Locale.ROOT,
                "its column '%s' is null in %.1f%% of the rows, but in about %.1f%% of the live version's",
                column.name(),
                100 * (1 - now),
                100 * (1 - before)));
      }
    }
    // A build that differs in one of these is held for that.
    if (build.dimension() == live.dimension()
        && build.metric() == live.metric()
        && build.label().equals(live.label())
        && PublishChecks.kindOfIds(build).equals(PublishChecks.kindOfIds(live))) {
      Map<Integer, float[]> sameIds = new HashMap<>();
      matches.value().stream()
          .map(Serialized::get)
          .forEach(match -> sameIds.put(match.place(), prepare(match.vector())));
      List<float[]> sample = input.vectors().stream().map(this::prepare).toList();
      new ModelChange(vectors, sameIds, sample, live.positionalIds())
          .evidence()
          .ifPresent(
              found ->
                  faults.add(found + ", as if from another model; give each model its own label"));
    }
    return faults;
  }

  private void add(BuildFiles files, List<PartFiles> part) throws IOException {
    int first = vectors.size();
    byte[] stored = new byte[format.vectorBytes()];
    files.readVectors(
        part,
        block -> {
          while (block.remaining() >= stored.length && vectors.size() < VECTORS) {
            float[] vector = new float[format.dimension()];
            block.get(stored);
            format.type().decode(stored, 0, vector);
            vectors.add(vector);
          }
        });
    files.readIds(
        part,
        live.idType(),
        block -> {
          int start = first + block.firstRow();
          for (int row = 0; row < Math.min(block.rows(), vectors.size() - start); row++) {
            places.put(block.ids().hash(block.starts()[row]), start + row);
          }
          rows += block.ids().size();
        });
    for (Column column : live.columns()) {
      files.readColumn(
          part,
          column,
          block ->
              values.merge(
                  column.name(),
                  IntStream.range(0, block.size()).filter(row -> !block.isNull(row)).count(),
                  Long::sum));
    }
  }

  private float[] prepare(float[] vector) {
    float[] prepared = new float[vector.length];
    format.prepare(vector, 0, prepared);
    return prepared;
  }

  /** A task that runs twice repeats its matches, which does no harm. */
  private static Input watch(
      Input input, Map<Long, Integer> places, CollectionAccumulator<Serialized<Match>> matches) {
    int dimension = input.dimension();
    return input.withEachBlock(
        rows -> {
          for (int row = 0; row < rows.ids().size(); row++) {
            Integer place = places.get(rows.ids().hash(row));
            if (place != null) {
              int offset = row * dimension;
              matches.add(
                  new Serialized<>(
                      new Match(
                          place, Arrays.copyOfRange(rows.values(), offset, offset + dimension))));
            }
          }
        });
  }
}
