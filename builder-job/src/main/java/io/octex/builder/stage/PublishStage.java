package io.octex.builder.stage;

import io.octex.builder.stage.Verdict.Kind;
import io.octex.format.IndexException;
import io.octex.format.deletes.Deletes;
import io.octex.format.history.Commit;
import io.octex.format.history.Commits;
import io.octex.format.history.Lease;
import io.octex.format.history.Version;
import io.octex.format.resume.Receipts;
import io.octex.format.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Decides whether a finished build goes live, and commits it if so. */
final class PublishStage {
  private PublishStage() {}

  static Verdict run(Lease lease, Version version, boolean publish, String engine)
      throws IOException {
    new Receipts(version.files()).clear();
    Storage storage = version.files().storage();
    Commits commits = new Commits(storage);
    String build = version.manifest().build();
    List<String> reasons = new ArrayList<>(PublishChecks.of(version.manifest()));
    new Deletes(storage).conflict(version.manifest()).ifPresent(reasons::add);
    Commit live = null;
    try {
      live = commits.latest().orElse(null);
      if (live != null) {
        reasons.addAll(
            PublishChecks.between(Version.of(storage, live).manifest(), version.manifest()));
      }
    } catch (IndexException e) {
      reasons.add("it cannot be compared with the live version: " + e.getMessage());
    }

    if (live != null && live.manifest().equals(version.manifestFile())) {
      if (publish) {
        lease.settle();
      }
      return new Verdict(Kind.UNCHANGED, List.of());
    }
    if (commits.rejected().contains(build)) {
      return new Verdict(Kind.REJECTED, List.of("it was rolled back"));
    }
    if (!publish || !reasons.isEmpty()) {
      return new Verdict(publish ? Kind.HELD : Kind.STORED, reasons);
    }
    if (!lease.laterWriterSettled()
        && lease.publish(version, Optional.empty(), "built on the " + engine)) {
      return new Verdict(Kind.PUBLISHED, List.of());
    }
    return new Verdict(
        Kind.SUPERSEDED,
        List.of("it was superseded by a build, promotion or rollback that started later"));
  }
}
