package io.octex.format.tables;

import io.octex.format.Manifest;
import io.octex.format.PartFiles;
import io.octex.format.StoredFile;
import io.octex.format.storage.Checksums;
import io.octex.format.storage.Storage;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnSource;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.engine.Part;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.Table;
import io.octex.lattice.model.Model;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Writes and reads the files of one build, and knows their names.
 *
 * @param batchBytes about how large a record batch is; it bounds the memory that a write takes
 */
public record BuildFiles(Storage storage, String build, int batchBytes) {
  public static final String FOLDER = "builds";
  public static final String MANIFEST = "manifest.json";
  public static final Pattern ID = Pattern.compile("[0-9a-f]{1,64}");

  /** Far more than the schema at the start of any of our Arrow files. */
  private static final int SCHEMA_BYTES = 1 << 16;

  public BuildFiles {
    InvalidInputException.check(
        ID.matcher(build).matches(), "'" + build + "' is not a build id; those are hexadecimal");
  }

  public BuildFiles(Storage storage, String build) {
    this(storage, build, 8 << 20);
  }

  /** The checksum of the model as it would be stored, which identifies it. */
  public static String checksum(Model model) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ModelFile.write(bytes, "", model);
    return Checksums.of(bytes.toByteArray());
  }

  /**
   * Where the rows that the build skipped are listed. The list is for people, and is not in the
   * manifest.
   */
  public String skippedPath() {
    return "skipped/" + build + ".jsonl";
  }

  public StoredFile writeModel(Model model) throws IOException {
    return storage.write(path("model.arrow"), out -> ModelFile.write(out, build, model));
  }

  public Model readModel(Manifest manifest) throws IOException {
    return storage.read(manifest.model(), in -> ModelFile.read(in, manifest));
  }

  /** The columns' values must be in the order of the part's ids. */
  public PartFiles writePart(int shard, int number, Model model, Part part, ColumnSource values)
      throws IOException {
    String suffix = String.format(Locale.ROOT, "-%05d.arrow", number);
    List<Table> small = List.of(Table.FINGERPRINTS, Table.SKETCHES, Table.LENGTHS);
    List<Table> vectors = List.of(Table.VECTORS);

    Map<String, StoredFile> columns = new HashMap<>();
    for (int i = 0; i < values.columns().size(); i++) {
      Column column = values.columns().get(i);
      Iterable<Values> blocks = values.blocks(i);
      columns.put(
          column.name(),
          write(
              shard,
              String.format(Locale.ROOT, "column-%02d%s", i, suffix),
              out -> ArrowValues.writeFile(out, build, column, blocks, batchBytes)));
    }
    return new PartFiles(
        write(
            shard,
            "sketches" + suffix,
            out -> PartColumns.writeTables(out, build, model, part, small, batchBytes)),
        write(
            shard,
            "vectors" + suffix,
            out -> PartColumns.writeTables(out, build, model, part, vectors, batchBytes)),
        write(shard, "ids" + suffix, out -> PartColumns.writeIds(out, build, part, batchBytes)),
        columns);
  }

  /** Has the shard compute its lists, and writes them grid by grid. */
  public StoredFile writeLists(int number, Shard shard) throws IOException {
    return write(number, "lists.arrow", out -> ListsFile.write(out, build, shard, batchBytes));
  }

  public StoredFile writeNeighbors(int number, Shard shard) throws IOException {
    return write(
        number, "neighbors.arrow", out -> GraphFiles.writeNeighbors(out, build, shard, batchBytes));
  }

  public StoredFile writeLandmarks(int number, int[] rows) throws IOException {
    return write(number, "landmarks.arrow", out -> GraphFiles.writeLandmarks(out, build, rows));
  }

  /** Loads these tables of the parts into a shard. Files that hold none of them are not opened. */
  public void readTables(List<PartFiles> parts, Set<Table> tables, Shard shard) throws IOException {
    new ShardReader(parts).tables(tables, shard).read(storage);
  }

  /** Hands over the parts' full vectors as they are stored, in blocks that last for the call. */
  public void readVectors(List<PartFiles> parts, Consumer<ByteBuffer> blocks) throws IOException {
    new ShardReader(parts).vectors(blocks).read(storage);
  }

  public void readIds(List<PartFiles> parts, IdType type, Consumer<IdBlock> blocks)
      throws IOException {
    new ShardReader(parts).ids(type, blocks).read(storage);
  }

  /**
   * Hands over one column of the parts, in the order of their ids, in blocks of some megabytes that
   * the consumer may keep. A file's checksum is known only after its last block, so trust none
   * before this returns.
   */
  public void readColumn(List<PartFiles> parts, Column column, Consumer<Values> blocks)
      throws IOException {
    storage.readAll(
        parts.stream()
            .map(
                part ->
                    new Storage.Read(
                        part.column(column.name()), in -> ArrowValues.readFile(in, column, blocks)))
            .toList());
  }

  public void readLists(StoredFile file, Shard shard) throws IOException {
    new ShardReader(List.of()).lists(file, shard).read(storage);
  }

  /** Loads all that a search of a shard needs. */
  public void readShard(Manifest.ShardFiles files, Shard shard) throws IOException {
    readerOf(files, shard).read(storage);
  }

  /** Loads a shard, and hands over its ids too. */
  public void readShard(Manifest.ShardFiles files, Shard shard, IdType type, Consumer<IdBlock> ids)
      throws IOException {
    readerOf(files, shard).ids(type, ids).read(storage);
  }

  private static ShardReader readerOf(Manifest.ShardFiles files, Shard shard) {
    return new ShardReader(files.parts())
        .tables(Table.ofParts(shard.model()), shard)
        .lists(files.lists(), shard)
        .neighbors(files.neighbors(), shard)
        .landmarks(files.landmarks(), shard);
  }

  /** Whether the file at this path is an Arrow file whose schema names this build. */
  public boolean wroteArrowFile(String path) throws IOException {
    return ArrowInput.buildOf(storage.readUnchecked(path, SCHEMA_BYTES)).equals(build);
  }

  public String folder() {
    return FOLDER + "/" + build;
  }

  public String manifestPath() {
    return path(MANIFEST);
  }

  private StoredFile write(int shard, String name, Storage.Contents contents) throws IOException {
    return storage.write(path(shard, name), contents);
  }

  private String path(int shard, String name) {
    return path(String.format(Locale.ROOT, "shard-%03d/%s", shard, name));
  }

  private String path(String name) {
    return folder() + "/" + name;
  }
}
