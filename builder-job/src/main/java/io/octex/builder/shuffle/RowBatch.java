package io.octex.builder.shuffle;

import io.octex.builder.spark.Serialized;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.engine.PartBuilder;
import java.io.Serializable;
import java.util.Arrays;

/** Rows of one file on their way to one task: ids, fingerprints and, for a part, stored vectors. */
public final class RowBatch implements Serializable {
  private static final long serialVersionUID = 1;

  final String file;
  public final Ids ids;
  private final int vectorBytes;
  private long[] fingerprints;
  private byte[] vectors;
  private long roundDigest;

  RowBatch(String file, IdType idType, int vectorBytes) {
    this.file = file;
    this.vectorBytes = vectorBytes;
    ids = new Ids(idType);
    fingerprints = new long[0];
    vectors = new byte[0];
  }

  void add(Ids source, int index, long fingerprint, byte[] vector) {
    int row = ids.size();
    if (row == fingerprints.length) {
      resize(row + row / 2 + 8);
    }
    ids.add(source, index);
    fingerprints[row] = fingerprint;
    System.arraycopy(vector, 0, vectors, row * vectorBytes, vectorBytes);
  }

  Serialized<RowBatch> seal(long roundDigest) {
    this.roundDigest = roundDigest;
    resize(ids.size());
    return new Serialized<>(this);
  }

  /** The digest of all the rows that were dealt with these, whichever batch they went into. */
  public long roundDigest() {
    return roundDigest;
  }

  long fingerprint(int row) {
    return fingerprints[row];
  }

  public void copyTo(PartBuilder part, int row) {
    part.add(ids, row, fingerprints[row], vectors, row * vectorBytes);
  }

  private void resize(int rows) {
    fingerprints = Arrays.copyOf(fingerprints, rows);
    vectors = Arrays.copyOf(vectors, rows * vectorBytes);
  }
}
