package io.octex.format;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * The files of one part. In format 1 all three are the same file.
 *
 * @param sketches with the fingerprints and the lengths
 */
public record PartFiles(StoredFile sketches, StoredFile vectors, StoredFile ids)
    implements Serializable {
  public List<StoredFile> files() {
    return Stream.of(sketches, vectors, ids).distinct().toList();
  }
}
