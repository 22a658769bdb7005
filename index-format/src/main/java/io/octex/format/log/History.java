package io.octex.format.log;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * All changes of one id.
 *
 * @param changes {@linkplain Change#NEWEST_FIRST newest first}
 */
public record History(List<Change> changes) {

  public boolean outdates(Change change) {
    return changes.stream().anyMatch(change::isOutdatedBy);
  }

  /**
   * The newest change that concerns a build. One that deletes the id comes with the overrides of
   * those before it, so that a delete which an upsert has ended stays ended.
   */
  public Optional<Change> ruling(Predicate<Change> concerns) {
    Change ruling = null;
    for (Change change : changes) {
      if (concerns.test(change)) {
        ruling =
            ruling == null
                ? change
                : ruling.overriding(
                    Stream.concat(ruling.overrides().stream(), change.overrides().stream())
                        .distinct()
                        .toList());
        if (change.hasRow()) {
          break;
        }
      }
    }
    return Optional.ofNullable(ruling);
  }
}
