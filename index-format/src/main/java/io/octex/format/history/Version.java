package io.octex.format.history;

import io.octex.format.IndexException;
import io.octex.format.Manifest;
import io.octex.format.StoredFile;
import io.octex.format.json.CalibrationJson;
import io.octex.format.json.JsonFiles;
import io.octex.format.json.ManifestJson;
import io.octex.format.storage.Checksums;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A finished build, live or not: its manifest, and access to its files. */
public record Version(Manifest manifest, StoredFile manifestFile, BuildFiles files) {
  public static Version live(Storage storage) throws IOException {
    return of(storage, new Commits(storage).live());
  }

  public static Version of(Storage storage, Commit commit) throws IOException {
    BuildFiles files = new BuildFiles(storage, commit.build());
    return parse(files, storage.read(commit.manifest(), InputStream::readAllBytes));
  }

  /** Any finished build, by its id, whether or not it was ever published. */
  public static Version named(Storage storage, String build) throws IOException {
    BuildFiles files = new BuildFiles(storage, build);
    InvalidInputException.check(
        !storage.list(files.folder()).isEmpty(),
        "there is no build " + build + " at " + storage.location());
    return parse(files, storage.readUnchecked(files.manifestPath()));
  }

  /**
   * The newest finished build of a model that is not live yet. There is none if a stored build with
   * that label has been live: its writers must learn that the index has moved on.
   */
  public static Optional<Version> upcoming(Storage storage, String label) throws IOException {
    List<StoredBuild> builds = new ArrayList<>(StoredBuild.list(storage));
    builds.sort(Comparator.comparing(StoredBuild::time));
    Version newest = null;
    for (StoredBuild build : builds) {
      Optional<Version> labelled =
          ifComplete(new BuildFiles(storage, build.build()))
              .filter(version -> version.manifest().label().equals(label));
      if (labelled.isPresent() && build.state() != StoredBuild.State.HELD) {
        return Optional.empty();
      }
      newest = labelled.orElse(newest);
    }
    return Optional.ofNullable(newest);
  }

  /** Finishes a build whose other files are all stored. */
  public static Version write(Storage storage, Manifest manifest) throws IOException {
    BuildFiles files = new BuildFiles(storage, manifest.build());
    return new Version(
        manifest,
        JsonFiles.write(storage, files.manifestPath(), ManifestJson.write(manifest)),
        files);
  }

  /** The build, if it was finished and none of its files has since gone or changed in size. */
  public static Optional<Version> ifComplete(BuildFiles files) throws IOException {
    try {
      Version version = parse(files, files.storage().readUnchecked(files.manifestPath()));
      version.checkSizes();
      return Optional.of(version);
    } catch (IndexException.Missing | IndexException.Corrupt e) {
      return Optional.empty();
    }
  }

  /** The manifest, with the calibration that is in effect now. */
  public Manifest calibrated() throws IOException {
    NumberedFiles calibrations = NumberedFiles.calibrations(files);
    Optional<String> latest = calibrations.latest();
    return latest.isEmpty()
        ? manifest
        : manifest.withCalibration(calibrations.read(latest.get(), CalibrationJson::read));
  }

  /** Reads every file, several at a time, and says what is wrong with any. */
  public List<IndexException> faults() throws IOException {
    List<IndexException> faults =
        new ArrayList<>(
            manifest.files().parallelStream().flatMap(file -> fault(file).stream()).toList());
    try {
      calibrated();
    } catch (IndexException e) {
      faults.add(e);
    }
    return faults;
  }

  /**
   * The places of those ids that a row has. They must be of the build's id type. It reads all
   * stored ids.
   */
  public BitSet findBuilt(Ids ids) throws IOException {
    long[] wanted = IntStream.range(0, ids.size()).mapToLong(ids::hash).sorted().toArray();
    BitSet found = new BitSet();
    for (Manifest.ShardFiles shard : manifest.shards()) {
      files.readIds(
          shard.parts(),
          manifest.idType(),
          block ->
              IntStream.range(0, block.ids().size())
                  .map(i -> Arrays.binarySearch(wanted, block.ids().hash(i)))
                  .filter(place -> place >= 0)
                  .forEach(found::set));
    }
    BitSet places = new BitSet();
    IntStream.range(0, ids.size())
        .filter(i -> found.get(Arrays.binarySearch(wanted, ids.hash(i))))
        .forEach(places::set);
    return places;
  }

  void checkSizes() throws IOException {
    files.storage().checkSize(manifestFile);
    for (StoredFile file : manifest.files()) {
      files.storage().checkSize(file);
    }
  }

  private Optional<IndexException> fault(StoredFile file) {
    try {
      return files.storage().fault(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private static Version parse(BuildFiles files, byte[] json) throws IOException {
    StoredFile stored = new StoredFile(files.manifestPath(), json.length, Checksums.of(json));
    String name = files.storage().describe(stored.path());
    Manifest manifest = JsonFiles.parse(name, json, ManifestJson::read);
    if (!manifest.build().equals(files.build())
        || !manifest.files().stream().allMatch(f -> f.path().startsWith(files.folder() + "/"))) {
      throw new IndexException.Corrupt(name, "it names files of another build");
    }
    return new Version(manifest, stored, files);
  }
}
