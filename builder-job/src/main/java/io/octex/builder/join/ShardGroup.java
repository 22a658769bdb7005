package io.octex.builder.join;

import io.octex.runtime.Audit;
import io.octex.runtime.Filter;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.table.SearchTerms;
import io.octex.runtime.table.TableSearch;
import java.io.Closeable;
import org.jspecify.annotations.Nullable;

/** One loaded group of shards, which a join's tasks on one engine share. Safe for many threads. */
final class ShardGroup implements Closeable {
  private final OctexIndex index;
  private final TableSearch search;
  private boolean audited;
  private @Nullable Audit result;

  ShardGroup(OctexIndex index, SearchTerms terms) {
    this.index = index;
    search = new TableSearch(index, terms, Filter.NONE);
  }

  /**
   * The first task to come audits the group, which sets its effort, while the others wait. Each
   * reports the result, since Spark drops the reports of a task that fails.
   */
  synchronized TableSearch audited(JoinAudit audit) {
    if (!audited) {
      result = audit.run(search).orElse(null);
      audited = true;
    }
    if (result != null) {
      audit.report(result);
    }
    return search;
  }

  @Override
  public void close() {
    index.close();
  }
}
