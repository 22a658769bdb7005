package io.octex.lattice.fit;

import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.model.CoarseSketches;
import io.octex.lattice.model.Settings;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@link Settings} that a user chose. Each one left null follows from the data. */
public record Tuning(
    @Nullable Integer sketchBytes,
    @Nullable Integer sketchBits,
    @Nullable Integer copies,
    @Nullable List<Double> spacings,
    @Nullable Integer listLength,
    @Nullable Integer minCell,
    @Nullable Integer rowLength,
    @Nullable Integer forwardEntries,
    @Nullable List<Integer> passes) {

  public static final Tuning AUTOMATIC =
      new Tuning(null, null, null, null, null, null, null, null, null);

  /** Each fills whole cache lines, or half of one. */
  private static final List<Integer> AUTOMATIC_WIDTHS = List.of(64, 128, 256, 384, 512);

  /** Cells of this size nearly always have a list. */
  private static final double COARSEST_SPACING = 6.75;

  private static final int MAX_SPACINGS = 8;
  private static final int USUAL_COORDINATES = 256;

  /** From this dimension, full vectors take most of a row's bytes. */
  private static final int WIDE = 384;

  private static final int SHORT_ROW = 32;
  private static final int SHORTEST_ROW = 24;

  /** Refuses bad choices now, before any data is read. */
  public void check() {
    InvalidInputException.check(
        sketchBits == null || List.of(CoarseSketches.BITS, 4, 8).contains(sketchBits),
        "sketch bits must be 2, 4 or 8, not " + sketchBits);
    assume(1, 1);
  }

  /** The settings to expect without having seen the data. */
  public Settings assume(int dimension, long distinctVectors) {
    List<SketchShape> shapes = shapes(dimension);
    int enough = Math.min(dimension, Math.max(USUAL_COORDINATES, dimension / 2));
    SketchShape usual =
        shapes.stream()
            .filter(shape -> shape.coordinates() >= enough)
            .findFirst()
            .orElse(shapes.get(Math.max(0, shapes.size() - 2)));
    return resolve(usual, 1, distinctVectors);
  }

  /**
   * The shapes for an index whose full vectors stay in host memory, from the fastest to the
   * smallest. The bus bounds its searches, so sketches keep every direction that they can, and a
   * rerank fetches few vectors. What the user chose stays. Narrow vectors have no such shape.
   */
  public List<Settings> compact(Settings usual, int dimension) {
    if (dimension < WIDE) {
      return List.of();
    }
    SketchShape fine =
        shapes(dimension).stream()
            .filter(
                shape -> shape.bits() == usual.sketchBits() && shape.bytes() >= usual.sketchBytes())
            .reduce((narrow, wide) -> narrow.coordinates() >= dimension ? narrow : wide)
            .orElse(new SketchShape(usual.sketchBytes(), usual.sketchBits()));
    boolean coarse =
        usual.coarse() || (sketchBits == null && Settings.canBeCoarse(fine.bytes(), fine.bits()));
    return Stream.of(
            reshaped(usual, fine, usual.coarse(), usual.rowLength()),
            reshaped(usual, fine, usual.coarse(), SHORT_ROW),
            reshaped(usual, fine, coarse, SHORT_ROW),
            reshaped(usual, fine, coarse, SHORTEST_ROW))
        .distinct()
        .toList();
  }

  private Settings reshaped(Settings usual, SketchShape shape, boolean coarse, int wanted) {
    int entries = rowLength != null || forwardEntries != null ? usual.rowLength() : wanted;
    return new Settings(
        shape.bytes(),
        shape.bits(),
        coarse,
        usual.copies(),
        usual.spacings(),
        usual.listLength(),
        usual.minCell(),
        entries,
        Objects.requireNonNullElse(forwardEntries, entries / 2),
        usual.passes());
  }

  /** The sketches to choose among, by rising width. */
  List<SketchShape> shapes(int dimension) {
    List<Integer> widths = sketchBytes == null ? AUTOMATIC_WIDTHS : List.of(sketchBytes);
    if (asksForCoarse()) {
      return widths.stream()
          .filter(width -> sketchBytes != null || Settings.canBeCoarse(width, 4))
          .map(width -> new SketchShape(width, 4))
          .toList();
    }
    // Twice the coordinates serve better than twice the bits, unless there are no more to take.
    List<Integer> bits = sketchBits == null ? List.of(4, 8) : List.of(sketchBits);
    return widths.stream()
        .flatMap(width -> bits.stream().map(each -> new SketchShape(width, each)))
        .filter(shape -> sketchBits != null || shape.bits() == 8 || shape.bytes() < dimension)
        .toList();
  }

  /**
   * Beside vectors on the GPU, coarse sketches speed up long walks, but need a deeper rerank, which
   * slows filters and large k by far more. The rows cannot show which of these the queries will be.
   */
  private boolean asksForCoarse() {
    return sketchBits != null && sketchBits == CoarseSketches.BITS;
  }

  Settings resolve(SketchShape shape, double nearness, long distinctVectors) {
    // Data that needs a wide sketch has many directions, and so more neighbors to cover.
    int entries = Objects.requireNonNullElse(rowLength, shape.bytes() > 64 ? 64 : 48);
    return new Settings(
        shape.bytes(),
        shape.bits(),
        asksForCoarse(),
        Objects.requireNonNullElse(copies, 8),
        Objects.requireNonNullElse(spacings, spacingsFor(nearness)),
        Objects.requireNonNullElse(listLength, 16),
        Objects.requireNonNullElse(minCell, distinctVectors < 4_000_000 ? 8 : 16),
        entries,
        Objects.requireNonNullElse(forwardEntries, entries / 2),
        Objects.requireNonNullElse(passes, List.of(0, 2, 4)));
  }

  /** Even ratios from cells about as small as a dense neighborhood up to the coarsest. */
  private static List<Double> spacingsFor(double nearness) {
    double finest = Math.max(Settings.MIN_SPACING, Math.min(2, 4 * nearness));
    int steps =
        (int)
            Math.min(
                MAX_SPACINGS - 1,
                Math.round(StrictMath.log(COARSEST_SPACING / finest) / StrictMath.log(1.5)));
    return IntStream.rangeClosed(0, steps)
        .mapToObj(
            step ->
                Math.rint(
                        100
                            * finest
                            * StrictMath.pow(COARSEST_SPACING / finest, (double) step / steps))
                    / 100)
        .toList();
  }
}
