package io.octex.lattice.cpu;

import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Batch.OwnRow;
import io.octex.lattice.engine.Candidates;
import io.octex.lattice.engine.Directory;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Table;
import io.octex.lattice.model.Copies;
import io.octex.lattice.model.Fragments;
import io.octex.lattice.model.Sketcher;
import io.octex.lattice.simd.Arithmetic;
import io.octex.lattice.simd.RowTable;
import org.jspecify.annotations.Nullable;

/**
 * The part of a search that needs only sketches: lists, then waves. For one thread.
 *
 * <p>The pool always holds the best of all rows offered so far, so the order of the offers within a
 * wave does not matter. That lets a GPU take them in any order and reach the same pool.
 */
final class Walk {
  /** Puts the query's own row before all others. */
  private static final float OWN_DISTANCE = -1;

  private final CpuShard shard;
  private final Effort effort;
  private final RowTable sketches;
  private final @Nullable RowTable lengths;
  private final float rightAngle;
  private final Arithmetic.Scorer scorer;
  private final Fragments fragments;
  private final Pool pool;
  private final Visited visited;
  private final int[] starts;
  private final int[] offered = new int[Arithmetic.Scorer.CAPACITY];
  private final int[] distances = new int[offered.length];
  private final float[] near = new float[offered.length];
  private final int[] nearRows = new int[offered.length];
  private int waiting;
  private int ownRow;
  private long expansions;
  private long rowsScored;

  Walk(CpuShard shard, Effort effort) {
    Sketcher sketcher = shard.model().sketcher();
    this.shard = shard;
    this.effort = effort;
    sketches = shard.table(Table.SKETCHES);
    lengths = sketcher.keepsLengths() ? shard.table(Table.LENGTHS) : null;
    rightAngle = sketcher.rightAngle();
    scorer = sketcher.scorer();
    fragments = new Fragments(shard.model().copies());
    pool = new Pool(effort.pool());
    visited = new Visited(effort.pool() * shard.model().settings().rowLength());
    starts = new int[effort.starts()];
  }

  /** Searches for a sketch's coordinates. The next call overwrites the returned pool. */
  Pool run(byte[] query, int own, OwnRow treatment) {
    scorer.load(query);
    start(own);
    if (own != Candidates.NO_ROW && treatment == OwnRow.FOUND) {
      pool.admit(Candidates.of(OWN_DISTANCE, own));
    }
    return walk(query);
  }

  /** Has a row search for itself, also from the neighbors that the last pass gave it. */
  Pool runFor(int row, byte[] coordinates) {
    offered[0] = row;
    scorer.gather(sketches, offered, 1);
    scorer.loadGathered(0);
    start(row);
    if (effort.waves() > 0) {
      starts[0] = row;
      expand(1);
    }
    return walk(coordinates);
  }

  private void start(int own) {
    ownRow = own;
    pool.clear();
    visited.clear();
  }

  private Pool walk(byte[] query) {
    readLists(query);
    if (pool.size() < effort.pool()) {
      readFirstRows();
    }
    for (int wave = 0; wave < effort.waves(); wave++) {
      int count = pool.pickStarts(starts, reach());
      if (count == 0) {
        break;
      }
      expand(count);
    }
    return pool;
  }

  /** Forgets the work so far, and says whether this is a walk with that effort. */
  boolean restartFor(Effort wanted) {
    expansions = 0;
    rowsScored = 0;
    return effort.equals(wanted);
  }

  /** What all runs so far did. */
  Batch.Work work() {
    return new Batch.Work(expansions, rowsScored);
  }

  /** The furthest that a row worth expanding may be. */
  private float reach() {
    if (effort.anchor() == 0 || pool.size() < effort.anchor()) {
      return Float.POSITIVE_INFINITY;
    }
    float anchor = Candidates.distance(pool.get(effort.anchor() - 1));
    return Math.fma(Math.abs(anchor), effort.slack(), anchor);
  }

  /** Offers, from each copy, the list of the finest cell that has one. */
  private void readLists(byte[] query) {
    Copies copies = shard.model().copies();
    fragments.project(query);
    for (int copy = 0; copy < copies.count(); copy++) {
      for (int grid = copy * copies.spacings(); grid < (copy + 1) * copies.spacings(); grid++) {
        CpuShard.Grid lists = shard.grid(grid);
        long slot = lists.directory().find(Fragments.fragment(fragments.place(grid)));
        if (slot != Directory.EMPTY) {
          for (int i = 0; i < Math.min(effort.read(), Directory.length(slot)); i++) {
            offer(lists.rows()[Directory.start(slot) + i]);
          }
          break;
        }
      }
    }
    score();
  }

  /** Fills the pool when the lists did not. Rows are in hash order, so these are a fair sample. */
  private void readFirstRows() {
    for (int row = 0; row < Math.min(shard.rows(), effort.pool() + 1); row++) {
      offer(row);
    }
    score();
  }

  private void expand(int count) {
    RowTable neighbors = shard.table(Table.NEIGHBORS);
    int rowLength = shard.model().settings().rowLength();
    neighbors.touch(starts, count);
    for (int start = 0; start < count; start++) {
      if (waiting + rowLength > offered.length) {
        score();
      }
      byte[] chunk = neighbors.chunk(starts[start]);
      int offset = neighbors.offset(starts[start]);
      int queued = waiting;
      for (int i = 0; i < rowLength; i++) {
        queued = offer(RowTable.intAt(chunk, offset + Integer.BYTES * i), queued);
      }
      waiting = queued;
    }
    expansions += count;
    score();
  }

  private void offer(int row) {
    if (waiting == offered.length) {
      score();
    }
    waiting = offer(row, waiting);
  }

  /** Queues a row unless it was seen, and returns the length of the queue. */
  private int offer(int row, int queued) {
    offered[queued] = row;
    return row == Candidates.NO_ROW || row == ownRow ? queued : queued + visited.firstVisit(row);
  }

  /** Scores first and admits after, so that no mispredicted branch holds up a load. */
  private void score() {
    scorer.gather(sketches, offered, waiting);
    scorer.sketchDistances(waiting, distances);
    float reach = pool.reach();
    int passed = 0;
    for (int i = 0; i < waiting; i++) {
      float distance =
          lengths == null
              ? distances[i]
              : (distances[i] - rightAngle) * lengths.getFloat(offered[i]);
      near[passed] = distance;
      nearRows[passed] = offered[i];
      passed += ~Float.floatToRawIntBits(reach - distance) >>> 31;
    }
    for (int i = 0; i < passed; i++) {
      pool.admit(Candidates.of(near[i], nearRows[i]));
    }
    rowsScored += waiting;
    waiting = 0;
  }
}
