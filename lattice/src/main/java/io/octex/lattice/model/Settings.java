package io.octex.lattice.model;

import static io.octex.lattice.data.InvalidInputException.check;
import static io.octex.lattice.data.InvalidInputException.checkRange;

import java.io.Serializable;
import java.util.List;

/**
 * The shape of an index.
 *
 * @param sketchBytes the width of a sketch
 * @param sketchBits the bits of each of its coordinates
 * @param coarse whether searches hold only {@link CoarseSketches} of the stored ones
 * @param copies how many shifted and rotated copies of the lattice there are
 * @param spacings the cell sizes of each copy, from fine to coarse, in standard deviations
 * @param listLength the most rows in a cell's list; the paper's l
 * @param minCell the fewest members for which a cell stores a list; the paper's p_min
 * @param rowLength the entries in a neighbor row
 * @param forwardEntries how many of those come before the reverse edges
 * @param passes for each self-search pass, its number of waves
 */
public record Settings(
    int sketchBytes,
    int sketchBits,
    boolean coarse,
    int copies,
    List<Double> spacings,
    int listLength,
    int minCell,
    int rowLength,
    int forwardEntries,
    List<Integer> passes)
    implements Serializable {

  /** The widths for which there is a search kernel. */
  public static final List<Integer> SKETCH_WIDTHS = List.of(64, 96, 128, 256, 384, 512);

  /** Finer cells would overflow the fixed point of a fragment. */
  public static final double MIN_SPACING = 0.02;

  public Settings {
    check(
        SKETCH_WIDTHS.contains(sketchBytes),
        "sketch bytes must be one of " + SKETCH_WIDTHS + ", not " + sketchBytes);
    check(sketchBits == 4 || sketchBits == 8, "sketch bits must be 4 or 8, not " + sketchBits);
    check(
        !coarse || canBeCoarse(sketchBytes, sketchBits),
        "sketches of 2 bits are cut from those of 4 bits and 256 bytes or more, not "
            + sketchBytes);
    checkRange("copies", copies, 1, 1024);
    checkRange("the number of spacings", spacings.size(), 1, 16);
    for (int i = 0; i < spacings.size(); i++) {
      double spacing = spacings.get(i);
      check(
          spacing >= MIN_SPACING && spacing <= 64 && (i == 0 || spacing > spacings.get(i - 1)),
          "spacings must rise and lie between " + MIN_SPACING + " and 64, unlike " + spacings);
    }
    checkRange("list length", listLength, 1, 255);
    checkRange("min cell", minCell, 1, 1 << 20);
    checkRange("row length", rowLength, 8, 96);
    check(rowLength % 8 == 0, "row length must be a multiple of 8, not " + rowLength);
    checkRange("forward entries", forwardEntries, 0, rowLength);
    checkRange("the number of passes", passes.size(), 1, 8);
    check(
        passes.get(0) == 0, "the first pass has no neighbor rows to read, so its waves must be 0");
    passes.forEach(waves -> checkRange("a pass's waves", waves, 0, 64));
    spacings = List.copyOf(spacings);
    passes = List.copyOf(passes);
  }

  /** There are kernels for the wide ones, which alone have coordinates enough. */
  public static boolean canBeCoarse(int sketchBytes, int sketchBits) {
    return sketchBits == 4 && sketchBytes >= 256;
  }

  public int coordinates() {
    return sketchBytes * Byte.SIZE / sketchBits;
  }

  /** The bits of a coordinate in the sketches that searches read. */
  public int searchedBits() {
    return coarse ? CoarseSketches.BITS : sketchBits;
  }

  /** What searches read of each row that they score. */
  public int searchedBytes() {
    return coarse ? sketchBytes / 2 + CoarseSketches.FACTOR_BYTES : sketchBytes;
  }
}
