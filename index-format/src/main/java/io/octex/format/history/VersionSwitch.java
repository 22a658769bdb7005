package io.octex.format.history;

import io.octex.format.IndexException;
import io.octex.format.deletes.Deletes;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import io.octex.lattice.data.InvalidInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Promotes and rolls back. The build that is to go live must be intact, and all deletes must apply
 * to it.
 */
public final class VersionSwitch {
  private VersionSwitch() {}

  /** Makes any finished build live, and returns false if a later writer superseded that. */
  public static boolean promote(Storage storage, String build) throws IOException {
    Version.named(storage, build); // A mistyped location is refused before it is written to.
    try (Lease lease = Lease.take(storage)) {
      Version version = claimIntact(lease, storage, build);
      return lease.publish(
          version, NumberedFiles.settlements(version.files()).latest(), "promoted", List.of());
    }
  }

  /**
   * Rejects the live build, however damaged, and returns to the one that was live before it.
   * Returns false if a later writer superseded that.
   */
  public static boolean rollBack(Storage storage) throws IOException {
    Commits commits = new Commits(storage);
    if (commits.head().isEmpty()) {
      throw new IndexException.NoIndex(storage.location());
    }
    try (Lease lease = Lease.take(storage)) {
      List<String> history =
          commits.newestFirst().keySet().stream().map(Commits.Name::build).toList();
      String live = history.get(0);
      List<String> rejected = commits.rejected();
      String earlier =
          history.stream()
              .filter(build -> !build.equals(live) && !rejected.contains(build))
              .findFirst()
              .orElseThrow(
                  () ->
                      new InvalidInputException(
                          storage.location() + " has no earlier version to roll back to"));
      Version version = claimIntact(lease, storage, earlier);
      return lease.publish(
          version, formerSettlement(version), "rolled back from " + live, List.of(live));
    }
  }

  /** A damaged commit must not bar the way back, so the build's last findings stand in for it. */
  private static Optional<String> formerSettlement(Version version) throws IOException {
    NumberedFiles settlements = NumberedFiles.settlements(version.files());
    try {
      return settlements.inForce();
    } catch (IndexException.Corrupt e) {
      return settlements.latest();
    }
  }

  private static Version claimIntact(Lease lease, Storage storage, String build)
      throws IOException {
    lease.claim(new BuildFiles(storage, build));
    Version version = Version.named(storage, build);
    List<IndexException> faults = new ArrayList<>(version.faults());
    Deletes deletes = new Deletes(storage);
    faults.addAll(deletes.faults());
    if (!faults.isEmpty()) {
      throw faults.get(0);
    }
    deletes.requireAllApply(version.manifest());
    return version;
  }
}
