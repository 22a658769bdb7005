package io.octex.lattice.engine;

import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.model.Lengths;
import io.octex.lattice.model.Model;
import io.octex.lattice.model.Sketcher;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;

/** Gathers stored vectors into a {@link Part}, whose bytes do not depend on their order. */
public final class PartBuilder {
  /** The rows that are sketched together. */
  private static final int BLOCK_ROWS = 256;

  private final int vectorBytes;
  private final Ids ids;
  private int[] rowOfId = {};
  private long[] fingerprints = {};
  private byte[] vectors = {};
  private int rows;

  /** Finds twins: each row plus one, in a slot at or after the hash of its fingerprint. */
  private int[] slots = {};

  public PartBuilder(IdType idType, int vectorBytes) {
    this.vectorBytes = vectorBytes;
    ids = new Ids(idType);
  }

  /** Adds the stored vector at {@code offset}, under one id of {@code source}. */
  public void add(Ids source, int index, long fingerprint, byte[] vector, int offset) {
    if (ids.size() == rowOfId.length) {
      rowOfId = Arrays.copyOf(rowOfId, grown(ids.size()));
    }
    rowOfId[ids.size()] = rowFor(fingerprint, vector, offset);
    ids.add(source, index);
  }

  /** Sorts the rows by fingerprint and each row's ids by value, and sketches the rows. */
  public Part build(Model model) {
    int[] order = sortRows();
    int[] rank = new int[rows];
    ByteBuffer sortedFingerprints =
        ByteBuffer.allocate(rows * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    ByteBuffer sortedVectors = ByteBuffer.allocate(rows * vectorBytes);

    for (int row = 0; row < rows; row++) {
      rank[order[row]] = row;
      sortedFingerprints.putLong(fingerprints[order[row]]);
      sortedVectors.put(vectors, order[row] * vectorBytes, vectorBytes);
    }
    byte[] sketches = new byte[rows * model.sketcher().width()];
    ByteBuffer lengths = ByteBuffer.allocate(rows * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    sketch(model, sortedVectors.array(), sketches, lengths);

    int[] idStarts = new int[rows + 1];
    int[] arrivals = sortIds(rank);
    Ids sortedIds = new Ids(ids.type());
    for (int id : arrivals) {
      sortedIds.add(ids, id);
      idStarts[rank[rowOfId[id]] + 1] = sortedIds.size();
    }
    return new Part(
        rows,
        sortedFingerprints.flip(),
        ByteBuffer.wrap(sketches),
        lengths.flip(),
        sortedVectors.flip(),
        idStarts,
        sortedIds,
        arrivals);
  }

  private void sketch(Model model, byte[] stored, byte[] sketches, ByteBuffer lengths) {
    Sketcher sketcher = model.sketcher();
    float[][] block = new float[Math.min(rows, BLOCK_ROWS)][model.dimension()];
    for (int first = 0; first < rows; first += BLOCK_ROWS) {
      int count = Math.min(BLOCK_ROWS, rows - first);
      for (int i = 0; i < count; i++) {
        model.format().type().decode(stored, (first + i) * vectorBytes, block[i]);
        lengths.putFloat((float) Lengths.of(block[i], 0, block[i].length));
      }
      byte[][] coordinates = sketcher.sketch(Arrays.copyOf(block, count));
      for (int i = 0; i < count; i++) {
        sketcher.pack(coordinates[i], sketches, (first + i) * sketcher.width());
      }
    }
  }

  private int[] sortRows() {
    // Nearly all rows differ in their fingerprints' upper halves, which sort as plain numbers.
    long[] keys = new long[rows];
    Arrays.setAll(keys, row -> ((fingerprints[row] ^ Long.MIN_VALUE) & -(1L << 32)) | row);
    return sort(keys, this::compareRows);
  }

  private int[] sortIds(int[] rank) {
    long[] keys = new long[ids.size()];
    Arrays.setAll(keys, id -> ((long) rank[rowOfId[id]] << 32) | id);
    return sort(keys, (left, right) -> ids.compare(left, ids, right));
  }

  private int rowFor(long fingerprint, byte[] vector, int offset) {
    if (slots.length <= 2 * rows) {
      slots = new int[8 * Integer.highestOneBit(rows + 1)];
      for (int row = 0; row < rows; row++) {
        slots[slotFor(fingerprints[row], vectors, row * vectorBytes)] = row + 1;
      }
    }
    int slot = slotFor(fingerprint, vector, offset);
    if (slots[slot] == 0) {
      slots[slot] = append(fingerprint, vector, offset) + 1;
    }
    return slots[slot] - 1;
  }

  /** The slot of this vector's row, or else the free one where that belongs. */
  private int slotFor(long fingerprint, byte[] vector, int offset) {
    for (int slot = (int) fingerprint & (slots.length - 1);
        ;
        slot = (slot + 1) & (slots.length - 1)) {
      int row = slots[slot] - 1;
      if (row < 0
          || (fingerprints[row] == fingerprint && compareVector(row, vector, offset) == 0)) {
        return slot;
      }
    }
  }

  private int append(long fingerprint, byte[] vector, int offset) {
    if (rows == fingerprints.length) {
      fingerprints = Arrays.copyOf(fingerprints, grown(rows));
      vectors = Arrays.copyOf(vectors, Math.multiplyExact(grown(rows), vectorBytes));
    }
    fingerprints[rows] = fingerprint;
    System.arraycopy(vector, offset, vectors, rows * vectorBytes, vectorBytes);
    return rows++;
  }

  private int compareRows(int left, int right) {
    int order = Long.compareUnsigned(fingerprints[left], fingerprints[right]);
    return order != 0 ? order : compareVector(left, vectors, right * vectorBytes);
  }

  private int compareVector(int row, byte[] vector, int offset) {
    int start = row * vectorBytes;
    return Arrays.compareUnsigned(
        vectors, start, start + vectorBytes, vector, offset, offset + vectorBytes);
  }

  /** The keys' lower halves, in the order of their upper halves and then of {@code ties}. */
  private static int[] sort(long[] keys, Comparator<Integer> ties) {
    Arrays.sort(keys);
    int[] order = Arrays.stream(keys).mapToInt(key -> (int) key).toArray();
    for (int first = 0, end = 0; first < keys.length; first = end) {
      while (end < keys.length && keys[end] >> 32 == keys[first] >> 32) {
        end++;
      }
      if (end - first > 1) {
        int[] run =
            Arrays.stream(order, first, end).boxed().sorted(ties).mapToInt(i -> i).toArray();
        System.arraycopy(run, 0, order, first, run.length);
      }
    }
    return order;
  }

  private static int grown(int size) {
    return size + size / 2 + 1;
  }
}
