package io.octex.runtime.table;

import io.octex.format.Manifest;
import io.octex.lattice.column.Rows;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Limits;
import io.octex.lattice.data.Metric;
import io.octex.runtime.Answer;
import io.octex.runtime.Audit;
import io.octex.runtime.Filter;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.SearchOptions;
import io.octex.runtime.VersionInfo;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Searches an open index for rows of queries, each with its own parameters. Safe for many threads.
 */
public final class TableSearch {
  /** A batch has enough queries to keep a GPU busy, unless they or their hits are large. */
  private static final int BATCH_QUERIES = 1 << 13;

  private static final long BATCH_BYTES = 8L << 20;
  private static final int HIT_BYTES = Long.BYTES + Double.BYTES;

  private final OctexIndex index;
  private final SearchTerms terms;
  private final Filter idLists;
  private final QueryValues values;
  private final VersionInfo version;

  /** Only ids that pass {@code idLists} are hits. */
  public TableSearch(OctexIndex index, SearchTerms terms, Filter idLists) {
    this.index = index;
    this.terms = terms;
    this.idLists = idLists;
    version = index.status().version();
    values = new QueryValues(terms, version.columns(), version.idType());
  }

  /** The most queries to search for at once, so that they and their hits take little heap. */
  public static int batchSize(Manifest build, SearchTerms terms) {
    long selected = terms.check(build).stream().mapToLong(build::bytes).sum() / build.rows();
    long query = (long) build.dimension() * Float.BYTES + terms.k() * (HIT_BYTES + selected);
    return (int) Math.max(1, Math.min(BATCH_QUERIES, BATCH_BYTES / query));
  }

  /** The options for these queries, with the values that each takes from its own row. */
  public SearchOptions options(Rows queries) {
    SearchOptions own = values.options(queries);
    SearchOptions options = own.withFilter(own.filter().and(idLists));
    if (!terms.excludeSelf()) {
      return options;
    }
    Ids ids = queries.ids();
    IntStream rows = IntStream.range(0, ids.size());
    return ids.type() == version.idType() && ids.type() != IdType.STRING
        ? options.withExcludedIds(rows.mapToLong(ids::number).toArray())
        : options.withExcludedIds(rows.mapToObj(ids::text).toList());
  }

  /** Refuses a bad query as {@link #check} does. */
  public Answer search(Rows queries, String source) {
    try {
      return search(queries, options(queries));
    } catch (InvalidInputException e) {
      check(queries, source); // The index knows a query only by its place in the batch.
      throw e;
    }
  }

  /** Refuses the first bad query, by the file or table that it is from and by its id. */
  public void check(Rows queries, String source) {
    queries.check(source, (row, vector) -> fault(queries, row, vector));
  }

  /**
   * Audits a sample, which sets the effort of the searches that follow. Bad queries are skipped,
   * since their search reports them.
   *
   * @param forMore whether {@link #withMore} is to be called too
   */
  public Optional<Audit> audit(Rows sample, boolean forMore) {
    float[][] vectors = sample.arrays();
    int[] sound =
        IntStream.range(0, vectors.length)
            .filter(row -> fault(sample, row, vectors[row]).isEmpty())
            .toArray();
    if (sound.length == 0) {
      return Optional.empty();
    }
    Rows queries = sample.select(sound);
    // Searches for k and k + 1 hits may share one effort. The later audit sets it, so that for k
    // comes last.
    if (forMore && terms.k() < Limits.MAX_K) {
      index.audit(queries.arrays(), oneMore(queries));
    }
    return Optional.of(index.audit(queries.arrays(), options(queries)));
  }

  /**
   * The queries that have more than k hits within the distance. Those that got k ask again for one
   * more. At the greatest k they cannot, and all of them count.
   */
  public BitSet withMore(Rows queries, Hits hits) {
    int k = terms.k();
    int[] full =
        IntStream.range(0, queries.size()).filter(query -> hits.count(query) == k).toArray();
    IntStream more = Arrays.stream(full);
    if (full.length > 0 && k < Limits.MAX_K) {
      Rows again = queries.select(full);
      Hits wider = search(again, oneMore(again)).hits();
      more = IntStream.range(0, full.length).filter(i -> wider.count(i) > k).map(i -> full[i]);
    }
    return more.collect(BitSet::new, BitSet::set, BitSet::or);
  }

  /** For duplicates, the queries that the loaded shards hold with the same id, vector and rank. */
  public BitSet held(Rows queries, String source) {
    TableSearch own = new TableSearch(index, terms.ownRows(version.metric()), Filter.NONE);
    Hits hits = own.search(queries, source).hits();
    return IntStream.range(0, queries.size())
        .filter(query -> hits.count(query) > 0)
        .filter(
            query ->
                version.metric() != Metric.IP
                    || holds(hits.idText(query, 0), queries.vector(query)))
        .collect(BitSet::new, BitSet::set, BitSet::or);
  }

  /** An inner product cannot tell whether two vectors are equal, so the stored one is read. */
  private boolean holds(String id, float[] vector) {
    return index
        .states()
        .read(null, rows -> rows.holds(id, vector))
        .orElseThrow(() -> new IllegalStateException("the index is closed"));
  }

  /** The options that ask for k + 1 hits, without their columns. */
  private SearchOptions oneMore(Rows queries) {
    SearchOptions usual = options(queries);
    return new SearchOptions(
        usual.k() + 1,
        usual.recall(),
        usual.filter(),
        usual.label(),
        List.of(),
        usual.maxColumnBytes(),
        usual.maxDistance(),
        usual.excludedIds(),
        usual.groupBy(),
        () -> false);
  }

  private Answer search(Rows queries, SearchOptions options) {
    return index.search(FloatBuffer.wrap(queries.vectors()), queries.dimension(), options);
  }

  private Optional<String> fault(Rows queries, int row, float[] vector) {
    return index.queryFault(vector).or(() -> values.fault(queries, row));
  }
}
