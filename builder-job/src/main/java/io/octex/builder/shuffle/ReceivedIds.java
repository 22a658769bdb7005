package io.octex.builder.shuffle;

import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.util.Arrays;

/**
 * The ids that one task checks for duplicates, each with its file and with a fingerprint of its
 * row's vector and columns.
 */
final class ReceivedIds {
  private final Ids ids;
  private final String[] fileNames;
  private long[] fingerprints = {};
  private int[] files = {};

  ReceivedIds(IdType type, String[] fileNames) {
    ids = new Ids(type);
    this.fileNames = fileNames;
  }

  void add(byte[] message) {
    int row = ids.size();
    if (row == files.length) {
      files = Arrays.copyOf(files, row + row / 2 + 8);
      fingerprints = Arrays.copyOf(fingerprints, files.length);
    }
    files[row] = Message.file(message);
    fingerprints[row] = Message.fingerprint(message);
    ids.add(Message.id(message, Integer.BYTES, ids.type()), 0);
  }

  Ids ids() {
    return ids;
  }

  long fingerprint(int row) {
    return fingerprints[row];
  }

  String file(int row) {
    return fileNames[files[row]];
  }
}
