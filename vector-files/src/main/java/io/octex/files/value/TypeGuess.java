package io.octex.files.value;

import io.octex.files.column.ValueRequest;
import io.octex.files.io.Location;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Conversion;
import io.octex.lattice.column.Literal;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.OptionName;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a column's type from its values in CSV, JSON and folders' names. A guess must neither
 * change a value, as a double would 3.10, nor make numbers or times compare as text. Where no type
 * is safe, the user is asked.
 */
public final class TypeGuess implements FoundType {
  private static final InferredType TEXT = InferredType.of(ColumnType.STRING).written();

  private static final Pattern FRACTION =
      Pattern.compile("-0|-?(0|[1-9]\\d*)?\\.\\d+([eE][-+]?\\d+)?|-?\\d[eE][-+]\\d+");
  private static final Pattern PADDED_FRACTION = Pattern.compile("-?\\d*\\.\\d+0");
  private static final Pattern CODE = Pattern.compile("0\\d+");
  private static final Pattern ISO_TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:.*)?");

  /** A double holds any number of so many digits. */
  private static final int DOUBLE_DIGITS = 15;

  /** Leaves predicates room for more digits, and keeps the values in 64 bits. */
  private static final int DECIMAL_DIGITS = 18;

  /** Stands for the scale of a number that a guessed decimal would not give back as written. */
  private static final int NO_SCALE = -1;

  private final ValueRequest request;

  private InferredType common = InferredType.NOTHING;
  private boolean fitsLive = true;

  /** Counts the numbers and times, whose order as strings would be wrong. */
  private long ordered;

  private ColumnType firstOrdered = ColumnType.STRING;

  /** Counts the other text, except for placeholders such as "-" and "?". */
  private long words;

  private final Set<String> twoWords = new HashSet<>();
  private final Set<Integer> twoScales = new HashSet<>();

  /** Whether a value such as 02134 shows that the column's digits are codes. */
  private boolean codes;

  // Each of these quotes a value, with its place.
  private @Nullable String first;
  private @Nullable String conflicting;
  private @Nullable String madeText;
  private @Nullable String unlikeDouble;

  public TypeGuess(ValueRequest request) {
    this.request = request;
  }

  /**
   * Takes a field of CSV or a folder's name.
   *
   * @param place such as "a.csv: line 3"
   */
  public void observe(@Nullable Literal value, Supplier<String> place) {
    if (value == null || request.type() != null) {
      return;
    }
    Supplier<String> quote = () -> quote(place, value);
    Literal bare = new Literal(value.text().strip());
    // A dash is null once the column has a type, but it is too weak a sign to guess one by.
    boolean missing = bare.isNull() && !bare.text().equals("-");
    add(value, missing ? InferredType.NOTHING : typeOf(bare, quote).written(), quote);
  }

  /**
   * Takes what {@link JsonValues#read} gave. JSON says what is a number, but has no type for times.
   *
   * @param own its type as JSON states it
   */
  public void observeJson(@Nullable Object value, InferredType own, Supplier<String> place) {
    if (value == null) {
      return;
    }
    Supplier<String> quote = () -> quote(place, value);
    if (value instanceof Literal literal && literal.number() instanceof BigDecimal number) {
      addNumber(number, NO_SCALE, quote);
    }
    add(value, value instanceof String text ? timeOrText(text, false).written() : own, quote);
  }

  /** Takes the values of another file. */
  public void addAll(TypeGuess other) {
    conflicting = conflicting == null ? other.conflicting : conflicting;
    madeText = madeText == null && !isText() ? other.madeText : madeText;
    unlikeDouble = unlikeDouble == null ? other.unlikeDouble : unlikeDouble;
    join(other.common, () -> String.valueOf(other.first));
    fitsLive &= other.fitsLive;
    firstOrdered = ordered == 0 ? other.firstOrdered : firstOrdered;
    ordered += other.ordered;
    words += other.words;
    codes |= other.codes;
    twoWords.addAll(other.twoWords);
    twoScales.addAll(other.twoScales);
  }

  /** Whether only strings can hold the values. */
  public boolean isText() {
    return !common.empty() && common.type().equals(ColumnType.STRING);
  }

  /**
   * The column's type. It is the live version's if that holds all values or the guess is in doubt,
   * so that the type does not swing with each night's rows.
   *
   * @param stated by the input's other files, which have schemas
   * @param asks whether to refuse text that is in doubt, and not to keep it as strings
   */
  public ColumnType type(InferredType stated, boolean asks) {
    ColumnType live = request.live();
    if (live != null
        && fitsLive
        && stated
            .join(InferredType.of(live))
            .filter(both -> both.type().equals(live))
            .isPresent()) {
      return live;
    }
    Optional<InferredType> joined = conflicting == null ? stated.join(guess()) : Optional.empty();
    boolean canBeString =
        joined.filter(both -> both.text() && both.type().element() == null).isPresent();
    if (request.prefersString() && canBeString) {
      return ColumnType.STRING;
    }
    String doubt = joined.map(both -> doubt(both.type(), stated)).orElse(null);
    if (joined.isEmpty()) {
      doubt =
          ask(
              Objects.requireNonNullElse(conflicting, first),
              "whose other values are " + (conflicting == null ? stated : common).type(),
              ColumnType.STRING);
    }
    if (doubt == null) {
      return joined.orElseThrow().type();
    } else if (live != null || !asks) {
      return Objects.requireNonNullElse(live, ColumnType.STRING);
    }
    throw new InvalidInputException(Location.oneLine(doubt));
  }

  /** Fractions such as 19.90 and 5.00, all of one length, come back as written from a decimal. */
  private InferredType guess() {
    boolean decimal =
        common.type().equals(ColumnType.DOUBLE)
            && unlikeDouble != null
            && twoScales.size() == 1
            && !twoScales.contains(NO_SCALE);
    return decimal
        ? InferredType.of(ColumnType.decimal(DECIMAL_DIGITS, twoScales.iterator().next())).written()
        : common;
  }

  private @Nullable String doubt(ColumnType type, InferredType stated) {
    if (type.equals(ColumnType.DOUBLE) && stated.empty() && unlikeDouble != null) {
      return ask(unlikeDouble, "which a double would not give back as written", ColumnType.DOUBLE);
    }
    boolean prose = codes || (twoWords.size() > 1 && words >= ordered);
    return isText() && stated.empty() && ordered > 0 && !prose
        ? ask(
            madeText,
            "so its "
                + (firstOrdered.isNumber()
                    ? "numbers would compare as text unless all are like -1234.5"
                    : "times would compare as text unless all are like 2024-12-31, or all like 2024-12-31T23:59Z"),
            firstOrdered)
        : null;
  }

  private String ask(@Nullable String quote, String doubt, ColumnType likely) {
    String other = likely.equals(ColumnType.STRING) ? "" : " or " + request.name() + ":" + likely;
    return quote
        + ", "
        + doubt
        + "; give the column's type, as in "
        + OptionName.COLUMNS
        + " "
        + request.name()
        + ":string"
        + other;
  }

  private InferredType typeOf(Literal value, Supplier<String> quote) {
    String text = value.text();
    Number number = value.number();
    boolean integer = number != null && InferredType.INTEGER.matcher(text).matches();
    if (number instanceof Double) {
      addOrdered(ColumnType.DOUBLE);
      twoScales.add(NO_SCALE);
      return InferredType.of(ColumnType.DOUBLE);
    } else if (number instanceof BigDecimal decimal
        && (integer || FRACTION.matcher(text).matches())) {
      boolean plain = decimal.precision() <= DECIMAL_DIGITS && decimal.toPlainString().equals(text);
      addNumber(
          decimal, plain && decimal.scale() <= DECIMAL_DIGITS ? decimal.scale() : NO_SCALE, quote);
      if (unlikeDouble == null && PADDED_FRACTION.matcher(text).matches()) {
        unlikeDouble = quote.get();
      }
      return InferredType.of(integer ? InferredType.typeOf(decimal) : ColumnType.DOUBLE);
    }

    InferredType other = timeOrText(text, true);
    if (value.truth() != null) {
      return InferredType.of(ColumnType.BOOLEAN);
    }
    return text.startsWith("[") ? JsonValues.typeOfList(text) : other;
  }

  private void addNumber(BigDecimal number, int scale, Supplier<String> quote) {
    addOrdered(ColumnType.DOUBLE);
    if (twoScales.size() < 2) {
      twoScales.add(scale);
    }
    if (unlikeDouble == null
        && number.precision() > DOUBLE_DIGITS
        && Conversion.real(number, ColumnType.DOUBLE).isEmpty()) {
      unlikeDouble = quote.get();
    }
  }

  private InferredType timeOrText(String text, boolean mayBeNumber) {
    Temporal time = isoTime(text);
    if (time != null) {
      ColumnType type =
          time instanceof LocalDate
              ? ColumnType.DATE
              : ColumnType.timestamp(
                  time instanceof Instant, time.get(ChronoField.NANO_OF_SECOND) % 1000 != 0);
      addOrdered(type);
      return InferredType.of(type);
    } else if (DisplayFormats.isDate(text)) {
      addOrdered(ColumnType.DATE);
    } else if (mayBeNumber && DisplayFormats.isNumber(text)) {
      addOrdered(ColumnType.DOUBLE);
    } else if (text.codePoints().anyMatch(Character::isLetterOrDigit)) {
      words++;
      codes |= CODE.matcher(text).matches();
      if (twoWords.size() < 2) {
        twoWords.add(text);
      }
    }
    return TEXT;
  }

  private void addOrdered(ColumnType type) {
    if (ordered++ == 0) {
      firstOrdered = type;
    }
  }

  private static @Nullable Temporal isoTime(String text) {
    try {
      return ISO_TIME.matcher(text).matches() ? new Literal(text).time() : null;
    } catch (DateTimeException e) {
      return null;
    }
  }

  private void add(Object value, InferredType own, Supplier<String> quote) {
    join(own, quote);
    ColumnType live = request.live();
    if (live != null && fitsLive) {
      fitsLive = RawValues.add(new Values(live), request.name(), value, false).isEmpty();
    }
  }

  private void join(InferredType own, Supplier<String> quote) {
    if (first == null && !own.equals(InferredType.NOTHING)) {
      first = quote.get();
    }
    Optional<InferredType> joined = common.join(own);
    common = joined.orElse(common);
    if (conflicting == null && joined.isEmpty()) {
      conflicting = quote.get();
    } else if (madeText == null && isText()) {
      madeText = quote.get();
    }
  }

  private String quote(Supplier<String> place, Object value) {
    String text = Conversion.textOf(value);
    String shown = text == null ? "a list" : String.format("\"%.40s\"", text);
    return place.get() + " has " + shown + " in column '" + request.name() + "'";
  }
}
