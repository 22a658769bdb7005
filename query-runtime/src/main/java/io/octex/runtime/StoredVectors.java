package io.octex.runtime;

import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.engine.QueryVectors;
import io.octex.runtime.column.Excerpt;
import io.octex.runtime.refresh.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the vectors of ids in one snapshot. */
record StoredVectors(Snapshot snapshot) {
  Optional<float[]> find(Object id) {
    return snapshot.rows().find(id).map(snapshot.rows()::vector);
  }

  /** A query for each id. */
  QueryVectors of(List<?> ids) {
    List<float[]> vectors = new ArrayList<>();
    for (Object id : ids) {
      if (id == null) {
        throw new InvalidInputException("query " + vectors.size() + ": the id is null");
      }
      vectors.add(find(id).orElseThrow(() -> absent(vectors.size(), id)));
    }
    return QueryVectors.of(vectors);
  }

  private InvalidInputException absent(int query, Object id) {
    boolean whole =
        snapshot.rows().build().shardNumbers().cardinality() == snapshot.manifest().shards().size();
    String holder = whole ? "the index" : "this group of shards";
    return new InvalidInputException(
        "query " + query + ": " + holder + " has no id '" + Excerpt.of(id.toString()) + "'");
  }
}
