package io.octex.runtime.tools;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.QueryVectors;
import io.octex.runtime.audit.AuditThread;
import io.octex.runtime.audit.Audits;
import io.octex.runtime.audit.Call;
import io.octex.runtime.audit.Corpus;
import io.octex.runtime.audit.Restriction;
import io.octex.runtime.ids.IdFilter;
import java.util.List;

/** What a runtime would do with a loaded build, for a benchmark. It has no deletes or upserts. */
public record Rehearsal(Corpus corpus) {

  /** The effort that large calls of such queries settle on, at the build's target. */
  public Effort settled(List<float[]> queries, int k) {
    Call call =
        new Call(
            corpus,
            QueryVectors.of(queries),
            new Restriction(List.of(), IdFilter.NONE, null, queries.size()),
            k,
            corpus.rows().manifest().targetRecall(),
            () -> false);
    Audits audits = new Audits(new AuditThread(), false);
    audits.audit(call);
    Calibration.Point point = audits.unchecked(call);
    return corpus.scan(true) <= point.cost() ? Effort.EXACT : point.effort();
  }

  /** About how many queries the engine searches exactly in a second. */
  public double exactRate() {
    return corpus.costs().perSecond() / corpus.scan(true);
  }
}
