package io.octex.format;

import io.octex.lattice.column.Column;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The files of one part. In format 1 the first three are the same file.
 *
 * @param sketches with the fingerprints and the lengths
 * @param columns a file for each column, by its name
 */
public record PartFiles(
    StoredFile sketches, StoredFile vectors, StoredFile ids, Map<String, StoredFile> columns)
    implements Serializable {
  public PartFiles {
    columns = Collections.unmodifiableMap(new TreeMap<>(columns));
  }

  /** The reverse of {@link #files}, for a part in the present format. */
  public static PartFiles of(List<StoredFile> files, List<Column> columns) {
    Iterator<StoredFile> rest = files.listIterator(3);
    Map<String, StoredFile> named = new TreeMap<>();
    columns.stream().map(Column::name).sorted().forEach(name -> named.put(name, rest.next()));
    return new PartFiles(files.get(0), files.get(1), files.get(2), named);
  }

  public List<StoredFile> files() {
    return Stream.concat(Stream.of(sketches, vectors, ids).distinct(), columns.values().stream())
        .toList();
  }

  public StoredFile column(String name) {
    return Objects.requireNonNull(columns.get(name), () -> "there is no column " + name);
  }
}
