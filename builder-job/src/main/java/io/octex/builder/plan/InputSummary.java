package io.octex.builder.plan;

import io.octex.builder.input.InputBlock;
import io.octex.files.row.BadRow;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.data.Hashes;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Limits;
import io.octex.lattice.data.Metric;
import io.octex.lattice.fit.Sample;
import io.octex.lattice.simd.Arithmetic;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What one scan of an input finds. It does not depend on how the input was split over tasks. */
public final class InputSummary implements Serializable {
  private static final long serialVersionUID = 1;

  /**
   * A fault in the input, and the task that met it. It is returned and not thrown, so that Spark
   * neither retries the task nor logs a stack trace.
   */
  private record Fault<T extends Serializable>(int task, T fault) implements Serializable {}

  private final int dimension;
  private final Metric metric;
  private final int maxBadRows;
  private final Sample sample;
  private final ArrayList<Fault<BadRow>> badRows = new ArrayList<>();
  private final long[] columnBytes = new long[Limits.MAX_COLUMNS];
  private final long[] columnValues = new long[Limits.MAX_COLUMNS];
  private long rows;
  private long idBytes;
  private long stringBytes;
  private long digest;
  private @Nullable Fault<String> badFile;

  public InputSummary(int dimension, Metric metric, int maxBadRows) {
    this.dimension = dimension;
    this.metric = metric;
    this.maxBadRows = maxBadRows;
    sample = new Sample(dimension);
  }

  /** One row's term in the digest of an input, which is the sum of them all. */
  public static long digest(long idHash, long fingerprint, long columnsHash) {
    return Hashes.mix(idHash ^ (fingerprint + columnsHash));
  }

  /** The refusal of an input that has more bad rows than may be skipped. */
  public static InvalidInputException tooMany(BadRow example, int maxBadRows) {
    return new InvalidInputException(
        example.message()
            + (maxBadRows == 0
                ? ""
                : "; there are more bad rows than the " + maxBadRows + " allowed"));
  }

  /** Reads until the end, or until it is clear that the input will be refused. */
  public InputSummary scan(int task, Iterator<InputBlock> blocks) {
    try {
      while (badFile == null && badRows.size() <= maxBadRows && blocks.hasNext()) {
        add(task, blocks.next());
      }
    } catch (InvalidInputException e) {
      badFile = new Fault<>(task, String.valueOf(e.getMessage()));
    }
    return trimmed();
  }

  public InputSummary merge(InputSummary other) {
    sample.addAll(other.sample);
    rows += other.rows;
    idBytes += other.idBytes;
    stringBytes += other.stringBytes;
    digest += other.digest;
    Arrays.setAll(columnBytes, i -> columnBytes[i] + other.columnBytes[i]);
    Arrays.setAll(columnValues, i -> columnValues[i] + other.columnValues[i]);
    badRows.addAll(other.badRows);
    if (other.badFile != null && (badFile == null || other.badFile.task() < badFile.task())) {
      badFile = other.badFile;
    }
    return trimmed();
  }

  /** Throws if a file was bad, too many rows were, or none was good. */
  public InputSummary orRefuse() {
    if (badFile != null) {
      throw new InvalidInputException(badFile.fault());
    }
    if (badRows.size() > maxBadRows) {
      throw tooMany(badRows.get(0).fault(), maxBadRows);
    }
    InvalidInputException.check(rows > 0, "the input has no rows that can be indexed");
    return this;
  }

  public Sample sample() {
    return sample;
  }

  /** The good rows. Duplicate ids are found only later, so their rows count too. */
  public long rows() {
    return rows;
  }

  /** How many of the good rows are not null in the column with this number. */
  public long values(int column) {
    return columnValues[column];
  }

  public long digest() {
    return digest;
  }

  public List<BadRow> badRows() {
    return badRows.stream().map(Fault::fault).toList();
  }

  Capacity.Rows counts(List<Column> columns) {
    return new Capacity.Rows(
        rows,
        Math.min(rows, sample.distinctVectors()),
        idBytes,
        stringBytes,
        IntStream.range(0, columns.size())
            .mapToObj(i -> new ColumnSize(columns.get(i), rows, columnBytes[i]))
            .toList());
  }

  private InputSummary trimmed() {
    badRows.sort(Comparator.comparingInt(Fault::task));
    badRows.subList(Math.min(badRows.size(), maxBadRows + 1), badRows.size()).clear();
    return this;
  }

  private void add(int task, InputBlock block) {
    Ids ids = block.rows().ids();
    float[] values = block.rows().values();
    ColumnBlock columns = block.rows().columns();
    block.rows().badRows().forEach(bad -> badRows.add(new Fault<>(task, bad)));
    for (int row = 0; row < ids.size(); row++) {
      Optional<String> fault = metric.fault(values, row * dimension, dimension);
      if (fault.isPresent()) {
        badRows.add(
            new Fault<>(task, new BadRow(block.file(), "id " + ids.text(row), fault.get())));
        continue;
      }
      long fingerprint = Arithmetic.FASTEST.fingerprint(values, row * dimension, dimension);
      sample.add(values, row * dimension, fingerprint);
      digest += digest(ids.hash(row), fingerprint, columns.hash(row));
      for (int i = 0; i < columns.columns().size(); i++) {
        columnBytes[i] += columns.values(i).bytes(row);
        columnValues[i] += columns.values(i).isNull(row) ? 0 : 1;
      }
      idBytes += Long.BYTES + (ids.type() == IdType.STRING ? ids.text(row).length() : 0);
      stringBytes += ids.type() == IdType.STRING ? Capacity.heapOf(ids.text(row)) : 0;
      rows++;
    }
  }
}
