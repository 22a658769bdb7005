package io.octex.files.spi;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.octex.files.column.ColumnChoice;
import io.octex.files.column.ColumnNames;
import io.octex.files.column.Columns;
import io.octex.files.column.InputColumn;
import io.octex.files.io.Location;
import io.octex.lattice.data.OptionName;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The index of the pandas frame that a file was saved from, by which its author knows the rows.
 * pandas keeps evenly spaced integers only as a range in the metadata, and any other index as a
 * column.
 *
 * @param range null if the index is a column
 */
public record PandasIndex(String name, @Nullable Range range) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** What pandas calls an index without a name when it makes a column of it. */
  private static final String UNNAMED = "__index_level_0__";

  /**
   * An index of evenly spaced integers. {@code fits} is false if its length is not the file's
   * number of rows, as happens when a file was appended to or partitioned.
   */
  record Range(long start, long step, boolean fits) implements Serializable {}

  /** Nothing for the default index, which only counts the rows, or one that cannot be ids. */
  public static Optional<PandasIndex> of(
      Map<String, String> metadata, List<InputColumn> columns, long rows)
      throws JsonProcessingException {
    for (JsonNode level :
        JSON.readTree(metadata.getOrDefault("pandas", "{}")).path("index_columns")) {
      if (level.path("kind").asText().equals("range")) {
        return ofRange(level, rows);
      }
      if (columns.stream()
          .anyMatch(column -> column.canBeId() && column.name().equals(level.asText()))) {
        return Optional.of(new PandasIndex(level.asText(), null));
      }
    }
    return Optional.empty();
  }

  private static Optional<PandasIndex> ofRange(JsonNode level, long rows) {
    long start = level.path("start").asLong();
    long step = level.path("step").asLong();
    long length = -Math.floorDiv(start - level.path("stop").asLong(), step);
    Range range = new Range(start, step, length == rows);
    if (level.hasNonNull("name")) {
      return Optional.of(new PandasIndex(level.path("name").asText(), range));
    }
    return range.fits() && (start != 0 || step != 1)
        ? Optional.of(new PandasIndex(UNNAMED, range))
        : Optional.empty();
  }

  /**
   * The range as a column of ids, if its name is the one wanted and no stored column has that name.
   */
  Optional<InputColumn> asIdColumn(Columns requested, List<InputColumn> columns) {
    String id = requested.id();
    boolean wanted =
        id == null
            ? ColumnNames.isUsualId(name) && columns.stream().noneMatch(ColumnNames::isUsualId)
            : id.equalsIgnoreCase(name)
                && columns.stream().noneMatch(column -> ColumnNames.matchesName(column, id));
    return wanted && range != null && range.fits()
        ? Optional.of(
            new InputColumn(
                List.of(name), InputColumn.Kind.INTEGER_OR_STRING, "pandas index", false))
        : Optional.empty();
  }

  /** The same pieces, with the range's values for ids. */
  List<Piece> number(List<Piece> pieces) {
    Range ids = Optional.ofNullable(range).orElseThrow();
    List<Piece> numbered = new ArrayList<>();
    long next = ids.start();
    for (Piece piece : pieces) {
      long first = next;
      numbered.add(
          piece.with(
              file -> {
                PrimitiveIterator.OfLong values =
                    LongStream.iterate(first, id -> id + ids.step()).iterator();
                return row -> row.id().set(values.nextLong());
              }));
      next += piece.rows() * ids.step();
    }
    return numbered;
  }

  /**
   * Refuses to use row positions from {@code position} as ids, unless they equal the index's
   * values.
   */
  public void requireSameAsPositions(Location file, long position) {
    if (range != null && range.start() == position && range.step() == 1) {
      return;
    }
    throw file.invalid(
        range == null || range.fits()
            ? ColumnChoice.idsCouldBeIn(name + " (pandas index)")
            : "the pandas index '"
                + name
                + "' was not saved for these rows; save the frame with index=True, or number the"
                + " rows with "
                + OptionName.ROW_POSITIONS);
  }
}
