package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.Rows;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.Metric;
import io.octex.lattice.fit.Tuning;
import io.octex.lattice.model.ElementType;
import io.octex.lattice.model.Model;
import io.octex.lattice.model.VectorFormat;
import io.octex.lattice.testing.Shards;
import io.octex.lattice.testing.Vectors;
import io.octex.runtime.table.DuplicateRule;
import io.octex.runtime.table.SearchTerms;
import io.octex.runtime.table.TableSearch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Which rows a search for duplicates takes for the index's own, under inner product. */
class HeldRowsTest {
  private static final int ROWS = 60;
  private static final int DIMENSION = 16;
  private static final OpenOptions OPTIONS =
      OpenOptions.defaults()
          .withEngine(EngineChoice.CPU)
          .withRefresh(Duration.ZERO)
          .withAudits(false);
  private static final SearchTerms DUPLICATES =
      new SearchTerms(
          1,
          null,
          null,
          null,
          Map.of(),
          List.of(),
          1.0,
          false,
          null,
          ZoneOffset.UTC,
          new DuplicateRule(null));

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(ElementType.class)
  void aRowIsHeldOnlyWithItsOwnVector(ElementType type) throws IOException {
    float[][] built =
        type == ElementType.UINT8 ? Vectors.bytes(ROWS, DIMENSION, 1) : ofManyLengths();
    built[ROWS / 2] = new float[DIMENSION];
    store(built, type);
    // One upserted row replaces a built one, and the other is new.
    float[][] upserted = Vectors.embeddings(2, DIMENSION, 2);
    new IndexUpdater(folder.toString()).upsert(Upsert.of(new long[] {ROWS - 1, ROWS}, upserted));
    float[][] rows = Vectors.concat(Arrays.copyOf(built, ROWS - 1), upserted);
    float[][] shifted = new float[rows.length][];
    Arrays.setAll(shifted, row -> rows[(row + 1) % rows.length]);

    assertThat(held(rows).cardinality()).isEqualTo(rows.length);
    assertThat(held(shifted).stream()).isEmpty();
  }

  /** Float16 holds some of them only as subnormal numbers, and the shortest as zero. */
  private static float[][] ofManyLengths() {
    float[][] vectors = Vectors.embeddings(ROWS, DIMENSION, 1);
    double[] factors = {1e-40, 1e-9, 1e-6, 1e-4, 1e-2, 100};
    for (int i = 0; i < factors.length; i++) {
      double factor = factors[i];
      vectors[2 * i] = Vectors.map(new float[][] {vectors[2 * i]}, value -> factor * value)[0];
    }
    return vectors;
  }

  /** A build would not choose float16 for so few rows. */
  private void store(float[][] vectors, ElementType type) throws IOException {
    Model fitted = Shards.fit(vectors, Metric.IP, Tuning.AUTOMATIC);
    VectorFormat format =
        new VectorFormat(Metric.IP, type, fitted.format().origin(), fitted.format().exponent());
    Model model = new Model(fitted.settings(), format, fitted.sketcher(), fitted.copies());
    Indexes indexes = new Indexes(folder);
    indexes.store("0a", "", model, vectors, 0, 2, ColumnBlock.NONE);
    indexes.promote("0a");
  }

  /** The rows that either group of shards holds, if their ids are their positions. */
  private BitSet held(float[][] vectors) throws IOException {
    Rows rows =
        new Rows(Ids.positions(0, vectors.length), Vectors.flatten(vectors), ColumnBlock.NONE);
    BitSet held = new BitSet();
    for (int group = 0; group < 2; group++) {
      try (OctexIndex index =
          OctexIndex.open(folder.toString(), OPTIONS.withShardGroup(group, 2))) {
        held.or(new TableSearch(index, DUPLICATES, Filter.NONE).held(rows, "rows"));
      }
    }
    return held;
  }
}
