package io.octex.files.column;

import io.octex.files.column.InputColumn.Kind;
import io.octex.lattice.data.OptionName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rules that pick the vector and id columns of a table, whatever its file format. */
public final class ColumnChoice {

  /** The columns to read. Without an id column, ids are positions. */
  public record Chosen(InputColumn vector, Optional<InputColumn> id) {
    public Columns names() {
      return new Columns(id.map(InputColumn::name).orElse(null), vector.name());
    }
  }

  /** Adds the first values of each string column to its sample. */
  public interface Sampler {
    void sample(Map<InputColumn, ColumnSample> samples) throws IOException;
  }

  private final ColumnLookup table;

  /** {@code source} is the file or table, as messages name it. */
  public ColumnChoice(String source, List<InputColumn> columns) {
    table = new ColumnLookup(source, List.copyOf(columns));
  }

  public Chosen choose(Columns requested) {
    return new Chosen(vectorColumn(requested.vector()), idColumn(requested.id()));
  }

  /** The requested column, or else the only one that is evidently the vector. */
  public InputColumn vectorColumn(@Nullable String requested) {
    InputColumn vector =
        table.named(
            requested == null ? new VectorColumnSearch(table).find().name() : requested,
            InputColumn::isList,
            "a list of numbers",
            OptionName.VECTOR_COLUMN);
    if (vector.kind() == Kind.UNREADABLE_LIST) {
      throw table.invalid(
          "the text of column '"
              + vector.name()
              + "' is not written as [1,2,3]; save each vector as a JSON list, or use Parquet lists");
    }
    return vector;
  }

  /**
   * The named column, or else the one called id or _id. Empty means that ids are row positions,
   * which the user asks for with an empty name. A column such as category_id or author.id may or
   * may not identify a row, so the user must then choose.
   */
  public Optional<InputColumn> idColumn(@Nullable String requested) {
    String name = requested == null ? usualIdName() : requested;
    if (name != null) {
      return name.isEmpty()
          ? Optional.empty()
          : Optional.of(
              table.named(
                  name, InputColumn::canBeId, "an integer or a string", OptionName.ID_COLUMN));
    }
    List<InputColumn> likely =
        table.where(column -> column.canBeId() && ColumnNames.suggestsId(column));
    if (!likely.isEmpty()) {
      throw table.invalid(idsCouldBeIn(InputColumn.describe(likely)));
    }
    return Optional.empty();
  }

  /** The column of this name, whatever its type. */
  public Optional<InputColumn> valueColumn(String name) {
    List<InputColumn> matches = table.matching(name);
    if (matches.size() > 1) {
      throw table.ambiguous("'" + name + "'", matches, OptionName.COLUMNS);
    }
    return matches.stream().findFirst();
  }

  /** The message for an input that has no column called id, but may have ids in {@code place}. */
  public static String idsCouldBeIn(String place) {
    return "no column is called id, but the ids could be in "
        + place
        + "; choose with "
        + OptionName.ID_COLUMN
        + ", or number the rows with "
        + OptionName.ROW_POSITIONS;
  }

  /** The column of a list of ids: its only one, or else the one called id or _id. */
  public InputColumn listedIds() {
    List<InputColumn> matches =
        table.columns().size() == 1 ? table.columns() : table.where(ColumnNames::isUsualId);
    if (matches.size() != 1 || !matches.get(0).canBeId()) {
      throw table.invalid(
          "a list of ids needs integers or strings, in its only column or in one called id; the columns are "
              + InputColumn.describe(table.columns()));
    }
    return matches.get(0);
  }

  /**
   * The columns, with the string ones typed by their first values. Only those are sampled that
   * would change the choice of the vector column if they held lists, so often the sampler is not
   * called.
   */
  public List<InputColumn> withSampledTexts(@Nullable String requested, Sampler sampler)
      throws IOException {
    List<InputColumn> texts =
        requested != null
            ? table.matching(requested).stream().filter(InputColumn::text).toList()
            : new VectorColumnSearch(table).possibleRivals();
    Map<InputColumn, ColumnSample> samples = new LinkedHashMap<>();
    texts.forEach(text -> samples.put(text, new ColumnSample()));
    List<InputColumn> columns = new ArrayList<>(table.columns());
    if (!samples.isEmpty()) {
      sampler.sample(samples);
      samples.forEach(
          (text, sample) ->
              columns.set(columns.indexOf(text), sample.column(text.path(), requested != null)));
    }
    return columns;
  }

  private @Nullable String usualIdName() {
    List<InputColumn> matches = table.where(ColumnNames::isUsualId);
    if (matches.size() > 1) {
      throw table.ambiguous("the ids", matches, OptionName.ID_COLUMN);
    }
    return matches.isEmpty() ? null : matches.get(0).name();
  }
}
