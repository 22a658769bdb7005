package io.octex.cli.option;

import io.octex.builder.IndexShape;
import io.octex.lattice.fit.Tuning;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The shape of the index. Each default follows from the data. */
final class ShapeOptions {
  @Option(names = "--sketch-bytes", paramLabel = "N", description = "64, 96, 128, 256, 384 or 512.")
  @Nullable Integer sketchBytes;

  @Option(
      names = "--sketch-bits",
      paramLabel = "N",
      description = "4 or 8 for each coordinate; or 2, to which a load cuts 4.")
  @Nullable Integer sketchBits;

  @Option(names = "--copies", paramLabel = "N", description = "Copies of the lattice.")
  @Nullable Integer copies;

  @Option(
      names = "--spacings",
      split = ",",
      paramLabel = "F",
      description = "Cell sizes, from fine to coarse.")
  @Nullable List<Double> spacings;

  @Option(
      names = "--list-length",
      paramLabel = "N",
      description = "The most rows in a cell's list (l).")
  @Nullable Integer listLength;

  @Option(
      names = "--min-cell",
      paramLabel = "N",
      description = "The fewest members of a cell with a list (p_min).")
  @Nullable Integer minCell;

  @Option(names = "--row-length", paramLabel = "N", description = "Entries in a neighbor row.")
  @Nullable Integer rowLength;

  @Option(
      names = "--forward-entries",
      paramLabel = "N",
      description = "The entries of a neighbor row that come before its reverse edges.")
  @Nullable Integer forwardEntries;

  @Option(
      names = "--passes",
      split = ",",
      paramLabel = "W",
      description = "The waves of each self-search pass.")
  @Nullable List<Integer> passes;

  IndexShape shape() {
    return new IndexShape(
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
