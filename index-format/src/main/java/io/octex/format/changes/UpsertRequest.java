package io.octex.format.changes;

import io.octex.lattice.data.Hashes;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rows to add or replace and ids to delete, which are stored together or not at all.
 *
 * @param source what messages call it
 * @param label the model that made the vectors
 * @param batch who sends it, so that a repeat can be ignored; null if every call counts
 */
public record UpsertRequest(
    String source, String label, Rows rows, Ids deleted, @Nullable Batch batch) {
  /** A writer's name, and a number that rises with each of its batches. */
  public record Batch(String writer, long number) {
    private static final int MAX_NAME_LENGTH = 256;

    public Batch {
      InvalidInputException.checkRange(
          "the length of a writer's name", writer.length(), 1, MAX_NAME_LENGTH);
      InvalidInputException.checkRange("a batch's number", number, 0, Long.MAX_VALUE);
    }
  }

  /** As text: those of the rows, and then the deleted ones. */
  List<String> ids() {
    return Stream.of(rows.ids(), deleted)
        .flatMap(ids -> IntStream.range(0, ids.size()).mapToObj(ids::text))
        .toList();
  }

  /** Does not depend on their order, nor on the vectors, which a model may not repeat exactly. */
  String digestOfIds() {
    return HexFormat.of().toHexDigits(digest(rows.ids()) + Hashes.mix(digest(deleted)));
  }

  private static long digest(Ids ids) {
    return IntStream.range(0, ids.size()).mapToLong(ids.as(IdType.STRING)::hash).sum();
  }
}
