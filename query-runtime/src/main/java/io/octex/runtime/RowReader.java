package io.octex.runtime;

import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.filter.Condition;
import io.octex.lattice.filter.Source;
import io.octex.runtime.column.Selection;
import io.octex.runtime.ids.IdMask;
import io.octex.runtime.predicate.Binder;
import io.octex.runtime.refresh.Snapshot;
import io.octex.runtime.segment.Segments;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Reads the rows of one state without searching. It is valid only during the call of {@link
 * States#read} that hands it over.
 */
public final class RowReader {
  /** The most ids that {@link OctexIndex#ids} returns. */
  public static final int MAX_IDS = 100_000_000;

  /** The most heap for the columns and vectors that {@link OctexIndex#get} returns. */
  public static final long MAX_BYTES = 1 << 30;

  /** What a filter leaves of one segment. */
  private record Part(Ids ids, Condition condition, IdMask mask, int segment) {
    IntStream positions() {
      return Source.of(condition, mask.allowed(segment), ids.size()).stream()
          .filter(at -> mask.passes(segment, at) && condition.passes(at));
    }

    /** Tests no row where the mask or one comparison already gives the count. */
    long count() {
      if (condition.equals(Condition.ALWAYS)) {
        return mask.count(segment);
      }
      boolean allPass = mask.allowed(segment) == null && condition.equals(condition.narrowest());
      return allPass ? ((Condition.Within) condition).count() : positions().count();
    }
  }

  private final Snapshot snapshot;
  private final Segments rows;

  RowReader(Snapshot snapshot) {
    this.snapshot = snapshot;
    rows = snapshot.rows();
  }

  public VersionInfo version() {
    return VersionInfo.of(snapshot.manifest());
  }

  /** As {@link Answer#place}. */
  public String place() {
    return snapshot.place().toString();
  }

  /** The shards whose rows it reads. */
  public List<Integer> shards() {
    return rows.build().shardNumbers().stream().boxed().toList();
  }

  /** As {@link OctexIndex#get}, with another limit in place of {@link #MAX_BYTES}. */
  public FoundRows get(List<?> ids, List<String> select, boolean vectors, long maxBytes) {
    if (vectors) {
      rows.build().requireVectors();
    }
    Selection selection = new Selection(rows.columns(), select);
    List<Segments.Location> found = new ArrayList<>();
    for (Object id : ids) {
      InvalidInputException.check(id != null, "an id is null");
      rows.find(id).ifPresent(found::add);
    }

    Ids present = new Ids(snapshot.manifest().idType());
    short[] segments = new short[found.size()];
    int[] positions = new int[found.size()];
    for (int row = 0; row < found.size(); row++) {
      segments[row] = (short) found.get(row).segment();
      positions[row] = found.get(row).position();
      present.add(idsOf(segments[row]), positions[row]);
    }

    long vectorBytes =
        vectors ? (long) found.size() * snapshot.manifest().dimension() * Float.BYTES : 0;
    ColumnBlock values =
        selection.read(
            segments,
            positions,
            maxBytes - vectorBytes,
            bytes ->
                new AnswerTooLargeException(
                    String.format(
                        Locale.ROOT,
                        "the rows take %,d bytes, and may take %,d; ask for fewer ids or columns at a time",
                        bytes + vectorBytes,
                        maxBytes)));
    return new FoundRows(
        present,
        values.byName(),
        vectors ? found.stream().map(rows::vectorAt).toList() : List.of());
  }

  /** Whether an id is here with this vector, apart from the rounding of stored vectors. */
  public boolean holds(String id, float[] vector) {
    rows.build().requireVectors();
    rows.format().checkQuery(vector, 0);
    return rows.vectorOf(id).filter(read -> rows.format().areTwins(vector, read)).isPresent();
  }

  /** As {@link OctexIndex#count}. */
  public long count(Filter filter) {
    return parts(filter).stream().mapToLong(Part::count).sum();
  }

  /** As {@link OctexIndex#ids}, with another limit in place of {@link #MAX_IDS}. */
  public Ids ids(Filter filter, int maxIds) {
    List<Part> parts = parts(filter);
    checkCount(parts.stream().mapToLong(Part::count).sum(), maxIds);
    Ids ids = new Ids(snapshot.manifest().idType());
    parts.forEach(part -> part.positions().forEach(position -> ids.add(part.ids(), position)));
    return ids.sorted();
  }

  /** Refuses a list of ids that would be too long. */
  public static void checkCount(long ids, int maxIds) {
    if (ids > maxIds) {
      throw new AnswerTooLargeException(
          String.format(
              Locale.ROOT,
              "more than the limit of %,d ids match; ask with a narrower predicate",
              maxIds));
    }
  }

  private List<Part> parts(Filter filter) {
    IdMask mask = rows.passing(filter.lists());
    List<Condition[]> clauses =
        filter.clauses().stream()
            .map(clause -> Binder.bind(clause, rows.columns(), 1).forQuery(0))
            .toList();
    return IntStream.range(0, rows.shards().ids().size())
        .mapToObj(
            segment -> {
              Condition all = Condition.all(clauses.stream().map(each -> each[segment]).toList());
              return new Part(idsOf(segment), all, mask, segment);
            })
        .toList();
  }

  private Ids idsOf(int segment) {
    return rows.shards().ids().get(segment).ids();
  }
}
