package io.octex.cli.option;

import io.octex.lattice.data.InvalidInputException;
import io.octex.runtime.table.SearchTerms;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which rows may be hits, by their columns and distance, and what comes back with them. */
public final class HitOptions {
  @Option(
      names = "--where",
      paramLabel = "PREDICATE",
      description =
          "Returns only rows that pass, as in \"tenant = query.tenant AND price < :most\". query.NAME is a column of the query's own row.")
  @Nullable String where;

  @Option(
      names = "--param",
      paramLabel = "NAME=VALUE",
      description =
          "The value of :NAME in --where. Repeat it for each value of the list in IN :NAME.")
  List<String> parameters = new ArrayList<>();

  @Option(
      names = "--select",
      split = ",",
      paramLabel = "NAME",
      description = "The columns to return with the hits.")
  List<String> select = new ArrayList<>();

  @Option(
      names = "--max-distance",
      paramLabel = "D",
      description =
          "Keeps only the hits within this distance; under ip, with at least this product.")
  @Nullable Double maxDistance;

  @Option(names = "--exclude-self", description = "Leaves out the hit that has the query's own id.")
  boolean excludeSelf;

  public boolean isAnyGiven() {
    return where != null
        || !parameters.isEmpty()
        || !select.isEmpty()
        || maxDistance != null
        || excludeSelf;
  }

  public SearchTerms terms(int k, @Nullable Double recall, @Nullable String label) {
    return new SearchTerms(
        k, recall, label, where, parameters(), select(), maxDistance, excludeSelf, ZoneOffset.UTC);
  }

  private List<String> select() {
    return select.stream().map(String::strip).toList();
  }

  /** Each parameter's text, or its texts if it was given several times. */
  private Map<String, @Nullable Object> parameters() {
    Map<String, List<String>> texts = new LinkedHashMap<>();
    for (String parameter : parameters) {
      String[] parts = parameter.split("=", 2);
      InvalidInputException.check(
          parts.length == 2, "--param takes NAME=VALUE, not '" + parameter + "'");
      texts.computeIfAbsent(parts[0], name -> new ArrayList<>()).add(parts[1]);
    }
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    texts.forEach((name, all) -> values.put(name, all.size() == 1 ? all.get(0) : all));
    return values;
  }
}
