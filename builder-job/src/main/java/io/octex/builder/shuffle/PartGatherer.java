package io.octex.builder.shuffle;

import io.octex.builder.plan.Plan;
import io.octex.lattice.column.ColumnSource;
import io.octex.lattice.data.Ids;
import io.octex.lattice.engine.Part;
import io.octex.lattice.engine.PartBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.commons.io.function.Uncheck;

/**
 * The receiving side of the shuffle, for one part: its rows, without those that duplicate ids rule
 * out.
 */
final class PartGatherer implements Closeable {
  private final Plan plan;
  private final DuplicateIds duplicates;
  private final int vectorBytes;
  private final Set<String> met = new HashSet<>();
  private final PartValues values;
  private PartBuilder rows;

  PartGatherer(Plan plan, DuplicateIds duplicates) {
    this.plan = plan;
    this.duplicates = duplicates;
    vectorBytes = plan.model().format().vectorBytes();
    rows = new PartBuilder(plan.idType(), vectorBytes);
    values = new PartValues(plan.columns(), plan.capacity().valuesInHeap());
  }

  void add(byte[] message) {
    byte[] columns = plan.columns().isEmpty() ? null : Message.columns(message, vectorBytes);
    Ids id =
        Message.id(
            message,
            columns == null ? vectorBytes : Message.payloadBytes(vectorBytes, columns.length),
            plan.idType());
    if (duplicates.admits(id, 0, met)) {
      rows.add(id, 0, Message.fingerprint(message), message, Message.PAYLOAD);
      if (columns != null) {
        Uncheck.run(() -> values.add(columns));
      }
    }
  }

  /** Call this once, after the last row. */
  Part finish() throws IOException {
    Part part = rows.build(plan.model());
    rows = new PartBuilder(plan.idType(), vectorBytes); // Frees the unsorted vectors.
    if (!plan.columns().isEmpty()) {
      values.sort(part.arrivals());
    }
    return part;
  }

  /** The columns of the finished part, in the order of its ids. */
  ColumnSource values() {
    return values;
  }

  @Override
  public void close() throws IOException {
    values.close();
  }
}
