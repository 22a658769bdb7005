package io.octex.lattice.engine;

import io.octex.lattice.engine.Batch.OwnRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Several batches that search at once, each its own shards, and a merge of their hits. */
public final class MergingBatch implements Batch {
  private final List<Batch> batches = new ArrayList<>();

  /** For each batch, the places of its shards among all. */
  private final List<int[]> places;

  private MergingBatch(List<Shard> shards, List<int[]> places, Function<List<Shard>, Batch> open) {
    this.places = places;
    try {
      for (int[] group : places) {
        batches.add(open.apply(Arrays.stream(group).mapToObj(shards::get).toList()));
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Has each engine search its own shards together. */
  public static Batch overEngines(List<Shard> shards, int capacity) {
    Map<Engine, IntStream.Builder> byEngine = new LinkedHashMap<>();
    for (int place = 0; place < shards.size(); place++) {
      byEngine
          .computeIfAbsent(shards.get(place).engine(), engine -> IntStream.builder())
          .add(place);
    }
    return new MergingBatch(
        shards,
        byEngine.values().stream().map(group -> group.build().toArray()).toList(),
        group -> group.get(0).engine().newBatch(group, capacity));
  }

  /** Gives each shard a batch of its own. */
  public static Batch overShards(List<Shard> shards, int capacity) {
    return new MergingBatch(
        shards,
        IntStream.range(0, shards.size()).mapToObj(place -> new int[] {place}).toList(),
        group -> group.get(0).newBatch(capacity));
  }

  @Override
  public void load(QueryVectors queries, OwnRow ownRow) {
    batches.forEach(batch -> batch.load(queries, ownRow));
  }

  /** The first batch takes the flat shards. */
  @Override
  public Supplier<MergedHits> start(BatchRequest request) {
    if (batches.size() == 1) {
      return batches.get(0).start(request);
    }
    List<int[]> all = new ArrayList<>(places);
    int own = places.stream().mapToInt(group -> group.length).sum();
    IntStream flatPlaces = IntStream.range(own, own + request.flat().size());
    all.set(0, IntStream.concat(Arrays.stream(places.get(0)), flatPlaces).toArray());
    List<Supplier<MergedHits>> started = new ArrayList<>();
    for (int i = 0; i < batches.size(); i++) {
      started.add(
          batches.get(i).start(request.forShards(i == 0 ? request.flat() : List.of(), all.get(i))));
    }
    return () ->
        MergedHits.merge(started.stream().map(Supplier::get).toList(), all, request.flat());
  }

  @Override
  public Work work() {
    return batches.stream().map(Batch::work).reduce(Work.NONE, Work::plus);
  }

  @Override
  public void close() {
    batches.forEach(Batch::close);
    batches.clear();
  }
}
