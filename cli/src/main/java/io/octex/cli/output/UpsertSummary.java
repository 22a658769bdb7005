package io.octex.cli.output;

import io.octex.builder.BuildReport;
import io.octex.format.changes.LogPruner;
import io.octex.format.changes.Pending;
import io.octex.format.changes.UpsertWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Describes upserts, and what builds and prunes do with them. */
public final class UpsertSummary {
  private UpsertSummary() {}

  public static Printout of(UpsertWriter.Result result, List<String> ignoredColumns) {
    Printout printout = new Printout();
    if (result.repeated()) {
      printout.line("upserted", "nothing; this writer has stored this batch or a later one");
    } else {
      printout.line(
          "upserted", "%,d row(s), and deleted %,d id(s)", result.rows(), result.deletes());
    }
    if (!ignoredColumns.isEmpty()) {
      printout.line(
          "ignored", "%s, which the index does not store", String.join(", ", ignoredColumns));
    }
    return printout
        .line(
            "pending",
            "%,d of at most %,d, until a build settles them",
            result.pending(),
            result.limit())
        .field("rows", result.rows())
        .field("deletes", result.deletes())
        .field("repeated", result.repeated())
        .field("time", text(result.time()))
        .field("pending", result.pending())
        .field("limit", result.limit())
        .field("ignoredColumns", ignoredColumns);
  }

  public static Printout addPending(Printout printout, Pending pending, int dimension) {
    Instant oldest = pending.oldest();
    if (oldest != null) {
      Duration age =
          Duration.ofSeconds(Math.max(0, Duration.between(oldest, Instant.now()).toSeconds()));
      printout.line(
          "pending",
          "%,d upserted row(s) and %,d deleted id(s), of at most %,d; the oldest is %d h %d min old",
          pending.rows(),
          pending.deletes(),
          Pending.limit(dimension),
          age.toHours(),
          age.toMinutesPart());
    }
    if (pending.leftBehind() > 0) {
      printout.line(
          "unused",
          "%,d upsert(s) of another model or kind of ids; upsert them again, or build with --input-as-of",
          pending.leftBehind());
    }
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("rows", pending.rows());
    fields.put("deletes", pending.deletes());
    fields.put("leftBehind", pending.leftBehind());
    fields.put("oldest", text(oldest));
    fields.put("limit", Pending.limit(dimension));
    fields.put("entries", pending.entries());
    return printout.field("pending", fields);
  }

  static void addSettled(Printout printout, BuildReport report) {
    BuildReport.Upserts upserts = report.upserts();
    if (upserts.settled() + upserts.remaining() + upserts.leftBehind() > 0) {
      printout.line(
          "upserts",
          "%,d %s, %,d remain",
          upserts.settled(),
          upserts.committed() ? "settled" : "to be settled by a promotion",
          upserts.remaining());
      upserts.losses().forEach(loss -> printout.line("", "%s", loss));
    }
    printout.field("upserts", upserts);
  }

  public static Printout addPruned(Printout printout, LogPruner.Result pruned) {
    if (pruned.settled() + pruned.erased() > 0) {
      printout.line(
          "upserts",
          "%,d that are settled, and %,d that are deleted",
          pruned.settled(),
          pruned.erased());
    }
    return printout.field("upserts", pruned);
  }

  private static @Nullable String text(@Nullable Instant time) {
    return time == null ? null : time.toString();
  }
}
