package io.octex.cli.python;

import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.runtime.Answer;
import io.octex.server.search.AnswerPart;
import io.octex.server.wire.ArrowAnswer;
import org.jspecify.annotations.Nullable;

/**
 * An answer for Python. Integer ids and distances alone are copied straight into NumPy's arrays,
 * and anything else comes as the server's Arrow stream.
 */
public final class Found {
  /** The addresses of arrays with room for all hits, in the layout that {@link Hits} copies. */
  record Room(long starts, long ids, long distances) {}

  private final String build;
  private final String label;
  private final boolean unsigned;
  private final byte @Nullable [] arrow;

  Found(Answer answer, Room room) {
    Hits hits = answer.hits();
    build = answer.build();
    label = answer.label();
    unsigned = hits.idType() == IdType.UINT64;
    if (hits.idType() == IdType.STRING || !answer.columns().isEmpty()) {
      try (ArrowAnswer stream = new ArrowAnswer(AnswerPart.whole(answer), false)) {
        arrow = stream.toBytes();
      }
    } else {
      arrow = null;
      hits.copyStarts(
          NumPyMemory.at(room.starts(), hits.queries() + 1, Integer.BYTES).asIntBuffer());
      hits.copyIds(NumPyMemory.at(room.ids(), hits.total(), Long.BYTES).asLongBuffer());
      hits.copyDistances(
          NumPyMemory.at(room.distances(), hits.total(), Double.BYTES).asDoubleBuffer());
    }
  }

  public String build() {
    return build;
  }

  public String label() {
    return label;
  }

  public boolean unsigned() {
    return unsigned;
  }

  /** Null if the hits are in the arrays. */
  public byte @Nullable [] arrow() {
    return arrow;
  }
}
