package io.octex.lattice.fit;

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
    return resolve(usual, prefersCoarse(usual, dimension), 1, distinctVectors);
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
    boolean coarse = sketchBits == null && Settings.canBeCoarse(fine.bytes(), fine.bits());
    return Stream.of(
            reshaped(usual, fine, false, usual.rowLength()),
            reshaped(usual, fine, false, SHORT_ROW),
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
    // Twice the coordinates serve better than twice the bits, unless there are no more to take.
    List<Integer> bits = sketchBits == null ? List.of(4, 8) : List.of(sketchBits);
    return widths.stream()
        .flatMap(width -> bits.stream().map(each -> new SketchShape(width, each)))
        .filter(shape -> sketchBits != null || shape.bits() == 8 || shape.bytes() < dimension)
        .toList();
  }

  /**
   * Data that needs so wide a sketch for its many directions has long walks, which are bound by the
   * bytes that they read. Half as many gain more than the deeper rerank loses, unless rows crowd.
   */
  boolean prefersCoarse(SketchShape shape, int dimension) {
    return sketchBytes == null
        && sketchBits == null
        && shape.coordinates() <= dimension
        && Settings.canBeCoarse(shape.bytes(), shape.bits());
  }

  Settings resolve(SketchShape shape, boolean coarse, double nearness, long distinctVectors) {
    // Data that needs a wide sketch has many directions, and so more neighbors to cover.
    int entries = Objects.requireNonNullElse(rowLength, shape.bytes() > 64 ? 64 : 48);
    return new Settings(
        shape.bytes(),
        shape.bits(),
        coarse,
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
