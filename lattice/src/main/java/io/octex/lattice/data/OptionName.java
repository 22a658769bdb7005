package io.octex.lattice.data;

/**
 * The options that the libraries' messages mention. Each prints as a Java program sets it, and the
 * command line puts its own flag in that place. Messages stay plain strings, so this also works for
 * those that cross Spark or end up in a report.
 */
public enum OptionName {
  ID_COLUMN("Columns.withId"),
  /** The id column's value that asks for row positions. */
  ROW_POSITIONS("Columns.withId(\"\")"),
  VECTOR_COLUMN("Columns.withVector"),
  TABLE("IndexBuilder.buildFromTable"),
  METRIC("BuildOptions.withMetric"),
  GPU_MEMORY("BuildOptions.withGpuMemory"),
  TARGET_RECALL("BuildOptions.withTargetRecall"),
  SKETCH_BYTES("Tuning.sketchBytes");

  private final String inJava;

  OptionName(String inJava) {
    this.inJava = inJava;
  }

  @Override
  public String toString() {
    return inJava;
  }
}
