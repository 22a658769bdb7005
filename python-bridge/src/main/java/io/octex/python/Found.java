package io.octex.python;

import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.runtime.Answer;
import io.octex.wire.AnswerPart;
import io.octex.wire.ArrowAnswer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.util.Objects;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/**
 * An answer for Python. Integer ids and their distances go straight into NumPy's memory, and
 * anything else comes in an Arrow stream like the server's.
 */
public final class Found implements AutoCloseable {
  /** One array with room for so many hits' ids, then their distances, then the queries' starts. */
  record Room(ByteBuffer memory, int hits) {
    static Room at(long address, int queries, int k) {
      int hits = Math.multiplyExact(queries, k);
      return new Room(
          numPyArray(address, Math.addExact(4 * hits, queries + 1), Integer.BYTES), hits);
    }

    LongBuffer ids() {
      return memory.asLongBuffer().limit(hits);
    }

    DoubleBuffer distances() {
      return memory.asDoubleBuffer().slice(hits, hits);
    }
  }

  private final String build;
  private final String label;
  private final boolean unsigned;
  private final @Nullable ArrowAnswer arrow;

  /** Takes whether the search has written the ids and distances to the room itself. */
  Found(Answer answer, Room room, boolean written) {
    Hits hits = answer.hits();
    build = answer.build();
    label = answer.label();
    unsigned = hits.idType() == IdType.UINT64;
    if (hits.idType() == IdType.STRING) {
      arrow = new ArrowAnswer(AnswerPart.whole(answer), false);
      return;
    }
    hits.copyStarts(room.memory().asIntBuffer().position(4 * room.hits()));
    if (!written) {
      hits.copyIds(room.ids());
      hits.copyDistances(room.distances());
    }
    arrow = answer.columns().isEmpty() ? null : ArrowAnswer.ofColumns(AnswerPart.whole(answer));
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

  /** The size of the stream, or 0 if all is in the room. */
  public int arrowBytes() {
    return arrow == null ? 0 : arrow.size();
  }

  public void writeArrow(long address, int bytes) {
    Objects.requireNonNull(arrow).writeTo(numPyArray(address, bytes, 1));
  }

  /** Frees the stream. */
  @Override
  public void close() {
    if (arrow != null) {
      arrow.close();
    }
  }

  /** Whether this tells nothing that an earlier one, whose hits were in the room, did not. */
  boolean isLike(Found earlier) {
    return arrow == null
        && unsigned == earlier.unsigned
        && build.equals(earlier.build)
        && label.equals(earlier.label);
  }

  /**
   * Views of NumPy's arrays. Python keeps an array until the job that has its address has ended.
   */
  static ByteBuffer numPyArray(long address, int count, int bytesEach) {
    return MemoryUtil.directBuffer(address, Math.multiplyExact(count, bytesEach))
        .order(ByteOrder.nativeOrder());
  }
}
