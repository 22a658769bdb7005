package io.octex.format.settle;

import io.octex.format.log.Change;
import io.octex.format.log.RowSchema;
import io.octex.format.view.Target;
import io.octex.lattice.column.Column;
import io.octex.lattice.data.OptionName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What a build says about the upserts that it does not settle. */
final class Warnings {
  static final Comparator<Change> OLDEST_FIRST =
      Comparator.comparing(Change::sequence).thenComparing(Change::id);

  private Warnings() {}

  /** Takes the changes that differ from the input, when nothing says which of the two is newer. */
  static List<String> undecided(List<Change> changes) {
    return changes.isEmpty()
        ? List.of()
        : List.of(
            some(changes)
                + " differ from the input, and only you know which is newer; say how fresh the input"
                + " is with "
                + OptionName.INPUT_AS_OF);
  }

  static List<String> leftBehind(List<Change> changes, Target target) {
    return changes.stream()
        .collect(Collectors.groupingBy(c -> obstacle(c, target), TreeMap::new, Collectors.toList()))
        .entrySet()
        .stream()
        .map(cause -> some(cause.getValue()) + " are left behind, since " + cause.getKey())
        .toList();
  }

  static List<String> lackingColumns(List<Change> remaining, Target target) {
    List<String> losses = new ArrayList<>();
    for (Column column : target.shape().columns()) {
      List<Change> lacking =
          remaining.stream()
              .filter(change -> change.hasRow() && !change.entry().shape().has(column))
              .toList();
      if (!lacking.isEmpty()) {
        losses.add(
            some(lacking)
                + " stay in force without the column "
                + column
                + ", and have null for it unless they hold a value that fits; upsert them again");
      }
    }
    return losses;
  }

  private static String obstacle(Change change, Target target) {
    RowSchema shape = change.entry().shape();
    if (target.positional()) {
      return "this build's ids are row positions";
    }
    if (change.hasRow() && !shape.sameModel(target.shape())) {
      return "their vectors have the label '"
          + shape.label()
          + "' and dimension "
          + shape.dimension();
    }
    return target.canUse(change)
        ? "their vectors are zero under cosine, or far outside this build's range"
        : "their ids are not of this build's type";
  }

  private static String some(List<Change> changes) {
    Change oldest = Collections.min(changes, OLDEST_FIRST);
    return String.format(
        Locale.ROOT,
        "%,d upsert(s), such as that of id %s at %s,",
        changes.size(),
        oldest.id(),
        oldest.time());
  }
}
