package io.octex.cli.command;

import io.octex.cli.option.AuditOption;
import io.octex.cli.option.EngineOptions;
import io.octex.cli.option.FilterOptions;
import io.octex.cli.option.HitOptions;
import io.octex.cli.option.IndexOption;
import io.octex.cli.option.QueryOptions;
import io.octex.cli.option.RecallOption;
import io.octex.cli.query.Queries;
import io.octex.files.hits.HitsBlock;
import io.octex.files.hits.HitsLayout;
import io.octex.files.hits.HitsWriter;
import io.octex.format.Manifest;
import io.octex.format.storage.Storage;
import io.octex.lattice.column.Column;
import io.octex.runtime.Answer;
import io.octex.runtime.Audit;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.OpenOptions;
import io.octex.runtime.table.QuerySample;
import io.octex.runtime.table.SearchTerms;
import io.octex.runtime.table.TableSearch;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "search",
    description = "Finds the nearest rows to each query.",
    footer =
        "%nExample:%n  octex search --index my-index --queries queries.parquet --output hits.jsonl")
public final class SearchCommand implements Callable<Integer> {

  @Spec CommandSpec spec;
  @Mixin IndexOption index;
  @Mixin QueryOptions queries;

  @Option(
      names = "--output",
      required = true,
      paramLabel = "FILE",
      description =
          "The hits: JSON Lines for a .jsonl, .ndjson or .json name, else Parquet; - for JSON Lines on standard output.")
  String output;

  @Mixin RecallOption recall;

  @Mixin HitOptions hits;
  @Mixin FilterOptions filters;
  @Mixin AuditOption audit;
  @Mixin EngineOptions engine;

  @Override
  public Integer call() throws IOException {
    queries.check();
    PrintWriter err = spec.commandLine().getErr();
    OpenOptions options = engine.openOptions().withRefresh(Duration.ZERO).withAudits(false);
    Configuration hadoop = options.hadoop();
    SearchTerms terms = hits.terms(queries.k, recall.target, null);
    Manifest build = engine.version.searchable(new Storage(index.location, hadoop));
    List<Column> selected = terms.check(build);
    Queries input = queries.open(build, terms, hadoop);
    if (!output.equals(HitsWriter.STANDARD_OUTPUT)) {
      new OutputGuard(output, hadoop)
          .refuse("--index", index.location)
          .refuse(queries, input, filters);
    }
    try (OctexIndex opened =
        OctexIndex.open(
            index.location, options.withBuild(build.build()).withColumns(input.indexColumns()))) {
      TableSearch search = new TableSearch(opened, terms, filters.read(opened, hadoop, err));
      HitsLayout layout = new HitsLayout(input.idType(), build.idType(), selected);
      try (HitsWriter writer = HitsWriter.create(output, layout, hadoop)) {
        if (!audit.off) {
          audit(opened, search, input).ifPresent(result -> err.println("audit: " + result));
        }
        input.forEachBatch(
            opened,
            (batch, source) -> {
              Answer answer = search.search(batch, source);
              writer.write(new HitsBlock(batch.ids(), answer.hits(), answer.columns()));
            });
        writer.commit();
      }
      err.println("searched build " + build.build() + " on the " + opened.status().placement());
    }
    return ExitCode.OK;
  }

  /** Checks all the queries, and audits a sample of them unless the search is exact anyway. */
  private static Optional<Audit> audit(OctexIndex opened, TableSearch search, Queries input)
      throws IOException {
    QuerySample sample = new QuerySample(Audit.MAX_QUERIES);
    input.forEachBatch(
        opened,
        (batch, source) -> {
          search.check(batch, source);
          sample.add(batch);
        });
    return sample
        .rows()
        .flatMap(rows -> search.audit(rows, false))
        .filter(result -> result.queries() > 0);
  }
}
