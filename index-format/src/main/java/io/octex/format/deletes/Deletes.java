package io.octex.format.deletes;

import io.octex.format.IndexException;
import io.octex.format.Manifest;
import io.octex.format.StoredFile;
import io.octex.format.storage.Checksums;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import io.octex.format.tables.IdsFile;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The ids that are hidden from an index's versions. They lie outside every build, so a rollback
 * does not bring them back. Each delete is one file, whose name holds its time, id type, input and
 * checksum.
 */
public final class Deletes {
  private static final String FOLDER = "deletes";
  private static final String UNDONE = "undone";
  private static final String ANY_INPUT = "any";
  private static final Pattern NAME =
      Pattern.compile(
          "(\\d{8}t\\d{9}-(int64|uint64|string)-(any|[0-9a-f]+)-([0-9a-f]{8}))\\.arrow");
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd't'HHmmssSSS", Locale.ROOT).withZone(ZoneOffset.UTC);

  /**
   * One delete.
   *
   * @param name begins with the writer's time in UTC
   * @param input the digest of the input whose row positions it holds, or "any" for real ids
   */
  public record Delete(String name, IdType idType, String input, StoredFile file)
      implements Serializable {
    /**
     * Whether its ids identify rows of this build. Row positions are valid only for the input that
     * they were counted in.
     */
    public boolean appliesTo(Manifest build) {
      return input.equals(inputOf(build));
    }

    /** Whether its ids are row positions. */
    public boolean positional() {
      return !input.equals(ANY_INPUT);
    }

    void requireAppliesTo(Manifest build) {
      if (!appliesTo(build)) {
        throw new InvalidInputException(conflictWith(build));
      }
    }

    private String conflictWith(Manifest build) {
      return "delete "
          + name
          + (positional()
              ? " holds row positions of another input than that of build " + build.build()
              : " holds ids, but build " + build.build() + " has only row positions")
          + ", which may bring deleted rows back; once you know that it does not, run"
          + " octex delete --clear";
    }
  }

  private final Storage storage;

  public Deletes(Storage storage) {
    this.storage = storage;
  }

  Storage storage() {
    return storage;
  }

  /** Every delete, from the oldest. It costs one listing. */
  public List<Delete> list() throws IOException {
    List<IndexException> misnamed = new ArrayList<>();
    List<Delete> deletes = list(misnamed::add);
    if (!misnamed.isEmpty()) {
      throw misnamed.get(0);
    }
    return deletes;
  }

  List<Delete> list(Consumer<IndexException> misnamed) throws IOException {
    List<Delete> deletes = new ArrayList<>();
    for (Storage.Entry entry : storage.list(FOLDER)) {
      try {
        if (entry.name().endsWith(".arrow") && !entry.name().startsWith(".")) {
          deletes.add(describe(entry.name(), entry.bytes()));
        }
      } catch (IndexException e) {
        misnamed.accept(e);
      }
    }
    return deletes;
  }

  /**
   * Fails if the index itself is gone. A missing folder lists as empty, so an empty listing means
   * "no deletes" only if this check passes afterwards.
   */
  void checkIndexPresent() throws IOException {
    if (storage.list(BuildFiles.FOLDER).isEmpty()) {
      throw new IndexException.NoIndex(storage.location());
    }
  }

  /** The names of the deletes that were undone. */
  Set<String> undone() throws IOException {
    return storage.list(UNDONE).stream().map(Storage.Entry::name).collect(Collectors.toSet());
  }

  /**
   * The reason, if any, why a build must not go live: some delete does not apply to it, so it may
   * hold the deleted rows under other ids.
   */
  public Optional<String> conflict(Manifest build) throws IOException {
    return list().stream()
        .filter(delete -> !delete.appliesTo(build))
        .findFirst()
        .map(delete -> delete.conflictWith(build));
  }

  /** Refuses a build that has a {@link #conflict}. */
  public void requireAllApply(Manifest build) throws IOException {
    list().forEach(delete -> delete.requireAppliesTo(build));
  }

  /** Reads every delete, and says what is wrong with any. */
  public List<IndexException> faults() throws IOException {
    List<IndexException> faults = new ArrayList<>();
    for (Delete delete : list(faults::add)) {
      storage.fault(delete.file()).ifPresent(faults::add);
    }
    return faults;
  }

  /**
   * Stores a delete. If the build's ids are row positions, the delete applies only to builds of the
   * same input.
   */
  public Delete add(Ids ids, Manifest build) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    IdsFile.write(bytes, build.build(), ids);
    String name =
        String.join(
                "-",
                TIME.format(Instant.now()),
                ids.type().name().toLowerCase(Locale.ROOT),
                inputOf(build),
                Checksums.of(bytes.toByteArray()))
            + ".arrow";
    storage.write(FOLDER + "/" + name, bytes.toByteArray());
    return describe(name, bytes.size());
  }

  public Ids read(Delete delete) throws IOException {
    return storage.read(delete.file(), in -> IdsFile.read(in, delete.idType()));
  }

  /**
   * Brings a delete's ids back, unless another holds them too. It leaves a record, by which running
   * readers tell an undo from a lost file.
   */
  public void undo(Delete delete) throws IOException {
    storage.touch(UNDONE + "/" + delete.name());
    storage.delete(delete.file().path());
  }

  /**
   * Parses a delete's name. A misnamed file is an error, since it may hold ids that must stay
   * hidden.
   */
  private Delete describe(String fileName, long bytes) throws IndexException {
    String path = FOLDER + "/" + fileName;
    Matcher name = NAME.matcher(fileName);
    if (!name.matches()) {
      throw new IndexException.Corrupt(storage.describe(path), "its name is not that of a delete");
    }
    return new Delete(
        name.group(1),
        IdType.valueOf(name.group(2).toUpperCase(Locale.ROOT)),
        name.group(3),
        new StoredFile(path, bytes, name.group(4)));
  }

  private static String inputOf(Manifest build) {
    return build.positionalIds() ? build.inputDigest() : ANY_INPUT;
  }
}
