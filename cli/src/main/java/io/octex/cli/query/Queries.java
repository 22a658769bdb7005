package io.octex.cli.query;

import io.octex.lattice.column.Rows;
import io.octex.lattice.data.IdType;
import io.octex.runtime.OctexIndex;
import java.io.IOException;
import java.util.List;

/** A command's queries, which can be read any number of times. */
public interface Queries {
  /** Takes a batch of queries, and the file that messages name for them. */
  interface Handler {
    void accept(Rows batch, String source) throws IOException;
  }

  IdType idType();

  /** The files that are read. */
  List<String> files();

  /** The columns that the index has to load for these queries and their terms. */
  List<String> indexColumns();

  /** Hands over the queries in their order, in batches that take little heap. */
  void forEachBatch(OctexIndex index, Handler handler) throws IOException;
}
