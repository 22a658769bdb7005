package io.octex.builder;

import io.octex.lattice.fit.Tuning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sizes of an index's sketches, lists and neighbor rows. Each one left null follows from the
 * data, which is the best choice for nearly all of it.
 *
 * @param sketchBytes 64, 96, 128, 256, 384 or 512
 * @param sketchBits 4 or 8 for each coordinate; or 2, to which a load cuts 4
 * @param copies the copies of the lattice
 * @param spacings the cell sizes, from fine to coarse
 * @param listLength the most rows in a cell's list
 * @param minCell the fewest members of a cell that has a list
 * @param rowLength the entries in a neighbor row
 * @param forwardEntries those of them that come before the reverse edges
 * @param passes the waves of each self-search pass
 */
public record IndexShape(
    @Nullable Integer sketchBytes,
    @Nullable Integer sketchBits,
    @Nullable Integer copies,
    @Nullable List<Double> spacings,
    @Nullable Integer listLength,
    @Nullable Integer minCell,
    @Nullable Integer rowLength,
    @Nullable Integer forwardEntries,
    @Nullable List<Integer> passes) {
  Tuning tuning() {
    return new Tuning(
        sketchBytes,
        sketchBits,
        copies,
        spacings,
        listLength,
        minCell,
        rowLength,
        forwardEntries,
        passes);
  }
}
