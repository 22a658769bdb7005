package io.octex.builder.input;

import io.octex.builder.spark.SparkInternals.RawRow;
import io.octex.files.RowBlock;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.io.function.Uncheck;

/** Gathers Spark's rows into blocks, and keeps one struct of each row beside its block. */
final class CarryingBlocks implements Iterator<InputBlock> {
  /** A block ends early once it carries this much. */
  private static final long BLOCK_BYTES = 8L << 20;

  private final Iterator<RawRow> rows;
  private final int field;
  private final int structFields;
  private final DatasetScan.Reading reading;

  CarryingBlocks(Iterator<RawRow> rows, int field, int structFields, DatasetScan.Reading reading) {
    this.rows = rows;
    this.field = field;
    this.structFields = structFields;
    this.reading = reading;
  }

  @Override
  public boolean hasNext() {
    return rows.hasNext();
  }

  @Override
  public InputBlock next() {
    BlockRows own = new BlockRows();
    RowBlock block = Uncheck.get(reading.of(own)::next).orElseThrow();
    return new InputBlock(reading.name(), block, own.kept);
  }

  /** The rows of one block. */
  private final class BlockRows implements Iterator<RawRow> {
    final List<RawRow> kept = new ArrayList<>();
    private long bytes;

    @Override
    public boolean hasNext() {
      return bytes < BLOCK_BYTES && rows.hasNext();
    }

    @Override
    public RawRow next() {
      RawRow row = rows.next();
      RawRow struct = row.getStruct(field, structFields).copy();
      kept.add(struct);
      bytes += struct.bytes();
      return row;
    }
  }
}
