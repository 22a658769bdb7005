package io.octex.runtime.search;

import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.runtime.ids.ShardIds;
import java.util.List;

/**
 * The hits of some queries, on their way to the callers' buffers. Each id is a cache miss, so all
 * are looked up in one short loop, in which the misses overlap.
 */
final class HitRun {
  final short[] segments;
  final int[] positions;
  final double[] distances;
  final short[] shards;
  final long[] numbers;
  final String[] strings;

  private final Ids[] ids;
  private final short[] shardOfSegment;

  HitRun(List<ShardIds> searched, int capacity) {
    ids = new Ids[searched.size()];
    shardOfSegment = new short[ids.length];
    for (int segment = 0; segment < ids.length; segment++) {
      ids[segment] = searched.get(segment).ids();
      shardOfSegment[segment] = (short) searched.get(segment).shard();
    }
    segments = new short[capacity];
    positions = new int[capacity];
    distances = new double[capacity];
    shards = new short[capacity];
    boolean texts = ids.length > 0 && ids[0].type() == IdType.STRING;
    numbers = new long[texts ? 0 : capacity];
    strings = new String[texts ? capacity : 0];
  }

  void set(int hit, int segment, int position, double distance) {
    segments[hit] = (short) segment;
    positions[hit] = position;
    distances[hit] = distance;
    shards[hit] = shardOfSegment[segment];
  }

  /** Those of the first so many hits. */
  void lookUpIds(int count) {
    if (strings.length > 0) {
      for (int hit = 0; hit < count; hit++) {
        strings[hit] = idsOf(hit).text(positions[hit]);
      }
    } else {
      for (int hit = 0; hit < count; hit++) {
        numbers[hit] = idsOf(hit).number(positions[hit]);
      }
    }
  }

  /** The compiler moves a lone segment out of the loop, which is then three times as fast. */
  private Ids idsOf(int hit) {
    return ids.length == 1 ? ids[0] : ids[segments[hit]];
  }
}
