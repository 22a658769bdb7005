package io.octex.lattice.fit;

import static io.octex.lattice.fit.Projection.WIDTH;

import io.octex.lattice.data.Hashes;
import io.octex.lattice.model.VectorFormat;
import java.io.Serializable;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Finds whether some row has enough siblings to fill its hits, all so near that float16 would
 * disorder them. Such a family may be too rare for any sample, so this works on the {@link
 * Projection}s of all rows. A family's rows point the same way from the origin, and therefore share
 * a cell of directions. The cells are dealt into groups that can be searched apart.
 */
public final class TightFamilies implements Serializable {
  private static final long serialVersionUID = 1;

  /** About the most heap that the search of one group takes. */
  public static final long GROUP_BYTES = 256 << 20;

  private static final int HITS = 10;
  private static final int GROUP_ROWS = 1 << 17;

  /** A group beyond this has a million rows in a few cells, which counts as a tight family. */
  private static final int MAX_GROUP_ROWS = 8 * GROUP_ROWS;

  /** How many of the rows that follow it along one direction a row is compared with, at most. */
  private static final int WINDOW = 256;

  /** A row's projection, relative to that of the origin. */
  private record Point(int cell, float[] place) {
    static final Comparator<Point> ORDER =
        Comparator.comparingInt(Point::cell).thenComparing(Point::place, Arrays::compare);
  }

  private final double[] origin;

  /** Siblings are nearer to a row than this share of its distance from the origin. */
  private final double reach;

  TightFamilies(VectorFormat format) {
    origin = new Projection(format.dimension(), format.metric()).ofPoint(format.origin());
    reach =
        HalfPrecision.RELATIVE_ERROR / HalfPrecision.WORST_ROUNDING / Math.sqrt(format.dimension());
  }

  /** Into how many groups so many rows are dealt. */
  public static int groups(long rows) {
    return Math.toIntExact(rows / GROUP_ROWS + 1);
  }

  /** Sorts projections into groups, by the groups' numbers. */
  public Map<Integer, float[]> deal(float[] projections, int groups) {
    Map<Integer, List<Integer>> offsets = new TreeMap<>();
    for (int offset = 0; offset < projections.length; offset += WIDTH) {
      int group = Hashes.bucket(Hashes.mix(point(projections, offset).cell()), groups);
      offsets.computeIfAbsent(group, absent -> new ArrayList<>()).add(offset);
    }
    Map<Integer, float[]> dealt = new TreeMap<>();
    offsets.forEach(
        (group, own) -> {
          FloatBuffer gathered = FloatBuffer.allocate(own.size() * WIDTH);
          own.forEach(offset -> gathered.put(projections, offset, WIDTH));
          dealt.put(group, gathered.array());
        });
    return dealt;
  }

  /** Searches all that was dealt to one group. Its order does not matter. */
  public boolean anyIn(Iterator<float[]> group) {
    return anyIn(group, HITS);
  }

  /** Searches a sample that stands for so many rows. */
  boolean anyInSample(float[] projections, long rows) {
    // A single pair among few sampled rows says little about its family.
    long siblings = Math.max(2, (long) HITS * (projections.length / WIDTH) / rows);
    return anyIn(List.of(projections).iterator(), siblings);
  }

  private boolean anyIn(Iterator<float[]> group, long siblings) {
    // Equal vectors have no order to lose, so each counts once.
    Set<Point> distinct = new TreeSet<>(Point.ORDER);
    while (group.hasNext() && distinct.size() <= MAX_GROUP_ROWS) {
      float[] projections = group.next();
      for (int offset = 0; offset < projections.length; offset += WIDTH) {
        distinct.add(point(projections, offset));
      }
    }
    List<Point> ordered = List.copyOf(distinct);
    for (int row = 0; row < ordered.size(); row++) {
      if (siblingsAfter(ordered, row) >= siblings) {
        return true;
      }
    }
    return ordered.size() > MAX_GROUP_ROWS;
  }

  private int siblingsAfter(List<Point> ordered, int row) {
    Point own = ordered.get(row);
    double radius = reach * Inliers.distance(own.place(), new float[WIDTH]);
    int siblings = 0;
    for (Point other : ordered.subList(row + 1, Math.min(ordered.size(), row + 1 + WINDOW))) {
      if (other.cell() != own.cell() || other.place()[0] - own.place()[0] > radius) {
        break;
      }
      siblings += Inliers.distance(own.place(), other.place()) < radius ? 1 : 0;
    }
    return siblings;
  }

  /** The cell has the sign of each coordinate, and the larger of each pair of them. */
  private Point point(float[] projections, int offset) {
    float[] place = new float[WIDTH];
    int cell = 0;
    for (int j = 0; j < WIDTH; j++) {
      place[j] = (float) (projections[offset + j] - origin[j]);
      cell = 2 * cell + (place[j] > 0 ? 1 : 0);
    }
    for (int j = 0; j < WIDTH; j += 2) {
      cell = 2 * cell + (Math.abs(place[j]) > Math.abs(place[j + 1]) ? 1 : 0);
    }
    return new Point(cell, place);
  }
}
