package io.octex.builder.stage;

import io.octex.builder.stage.Verdict.Kind;
import io.octex.format.IndexException;
import io.octex.format.deletes.Deletes;
import io.octex.format.history.Commit;
import io.octex.format.history.Commits;
import io.octex.format.history.Lease;
import io.octex.format.history.Version;
import io.octex.format.resume.Receipts;
import io.octex.format.settle.SettleResult;
import io.octex.format.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Decides whether a finished build goes live, and commits it if so. Any other end is recorded in
 * the build's folder.
 *
 * @param outdated why its findings about the upserts no longer hold, if they do not
 */
record PublishStage(Lease lease, Version version, SettleResult upserts, Optional<String> outdated) {
  Verdict run(PublishChecks checks, boolean publish, String engine) throws IOException {
    Verdict verdict = decide(checks, publish, engine);
    if (verdict.kind() != Kind.PUBLISHED) {
      lease.recordRun(verdict.kind().name().toLowerCase(Locale.ROOT), verdict.reasons());
    }
    return verdict;
  }

  private Verdict decide(PublishChecks checks, boolean publish, String engine) throws IOException {
    new Receipts(version.files()).clear();
    Storage storage = version.files().storage();
    Commits commits = new Commits(storage);
    String build = version.manifest().build();
    List<String> reasons = new ArrayList<>();
    new Deletes(storage).conflict(version.manifest()).ifPresent(reasons::add);
    List<String> undecided = new ArrayList<>(upserts.holds());
    outdated.ifPresent(undecided::add);
    checks.droppedUpserts(upserts.dropped()).ifPresent(undecided::add);
    reasons.addAll(undecided);
    Commit live = null;
    try {
      live = commits.latest().orElse(null);
      reasons.addAll(checks.reasons(live == null ? null : Version.of(storage, live)));
    } catch (IndexException e) {
      reasons.add("it cannot be compared with the live version: " + e.getMessage());
    }

    if (live != null && live.manifest().equals(version.manifestFile())) {
      return unchanged(publish, undecided);
    }
    if (commits.rejected().contains(build)) {
      return new Verdict(Kind.REJECTED, List.of("it was rolled back"));
    }
    if (!publish || !reasons.isEmpty()) {
      return new Verdict(publish ? Kind.HELD : Kind.STORED, reasons);
    }
    return commit(Kind.PUBLISHED, "built on the " + engine);
  }

  /** The build is live already, but a new commit may have more upserts to settle. */
  private Verdict unchanged(boolean publish, List<String> undecided) throws IOException {
    if (!publish) {
      return new Verdict(Kind.UNCHANGED, undecided, upserts.settled() == 0);
    }
    if (!undecided.isEmpty()) {
      return new Verdict(Kind.HELD, undecided);
    }
    if (upserts.settled() > 0) {
      return commit(Kind.UNCHANGED, "unchanged, with upserts settled");
    }
    lease.confirmLive();
    return new Verdict(Kind.UNCHANGED, List.of(), true);
  }

  private Verdict commit(Kind kind, String note) throws IOException {
    return !lease.laterWriterConfirmed() && lease.publish(version, upserts.settlement(), note)
        ? new Verdict(kind, List.of(), true)
        : new Verdict(
            Kind.SUPERSEDED,
            List.of("it was superseded by a build, promotion or rollback that started later"));
  }
}
