package io.octex.lattice.engine;

/**
 * Lays out one grid's {@link Directory} piece by piece, so that only the engine ever holds all of
 * it. The engine starts with {@link #slots} empty slots, and copies each {@link Update} into place.
 */
public final class DirectoryBuilder {
  /**
   * The most slots after the last home. Fragments are hashes and half of the homes stay empty, so a
   * run this long does not occur by chance. A list beyond it is left out, which only costs a search
   * some start rows.
   */
  private static final int MAX_OVERFLOW = 1024;

  /** The slots that a piece fills, and where its rows go among those of the whole grid. */
  public record Update(int firstSlot, long[] slots, int firstEntry) {}

  private final int homes;
  private final int slots;
  private int nextSlot;
  private int nextEntry;

  /** For a grid in which so many cells have a list. */
  public DirectoryBuilder(int cells) {
    homes = 2 * cells + 1;
    slots = homes + Math.min(cells, MAX_OVERFLOW);
  }

  public int homes() {
    return homes;
  }

  public int slots() {
    return slots;
  }

  /** Places the next piece, which must have a list. */
  public Update add(Lists piece) {
    // Fragments ascend and so do their homes: each goes home, or just after the one before it.
    int[] places = new int[piece.cells()];
    for (int cell = 0; cell < places.length; cell++) {
      places[cell] = Math.max(nextSlot, Directory.home(piece.fragments()[cell], homes));
      nextSlot = places[cell] + 1;
    }
    // The last slot stays empty, so that every probe ends.
    int end = Math.min(nextSlot, slots - 1);
    int first = Math.min(places[0], end);
    Update update = new Update(first, new long[end - first], nextEntry);
    int[] starts = piece.starts();
    for (int cell = 0; cell < places.length && places[cell] < end; cell++) {
      update.slots()[places[cell] - first] =
          Directory.slot(
              piece.fragments()[cell], nextEntry + starts[cell], starts[cell + 1] - starts[cell]);
    }
    nextEntry += piece.rows().length;
    return update;
  }
}
