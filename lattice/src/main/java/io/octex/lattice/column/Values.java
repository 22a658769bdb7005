package io.octex.lattice.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.lattice.column.ColumnType.Kind;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A growing run of one column's values, in primitive arrays. The typed getters give zero, or an
 * empty string or list, for a null. Not safe to change from several threads.
 */
public final class Values implements Serializable {
  private static final long serialVersionUID = 1;

  private final ColumnType type;
  private final BitSet nulls = new BitSet();
  private final @Nullable Values elements;

  /**
   * A value's bits, or where a string ends in {@code bytes}, or where a list ends in {@code
   * elements}.
   */
  private long[] words = {};

  /** Strings in UTF-8, or the upper halves of decimals. */
  private byte[] bytes = {};

  private int size;

  public Values(ColumnType type) {
    this.type = type;
    ColumnType element = type.element();
    elements = element == null ? null : new Values(element);
  }

  /** Holds objects that {@link #add(Object)} takes. */
  public static Values of(ColumnType type, List<?> objects) {
    Values values = new Values(type);
    objects.forEach(values::add);
    return values;
  }

  /** The values of several runs, one after another. A single run is not copied. */
  public static Values concat(ColumnType type, List<Values> runs) {
    if (runs.size() == 1) {
      return runs.get(0);
    }
    Values all = new Values(type);
    all.words = new long[runs.stream().mapToInt(Values::size).sum()];
    if (type.kind() == Kind.STRING) {
      all.bytes =
          new byte[Math.toIntExact(runs.stream().mapToLong(run -> run.start(run.size)).sum())];
    }
    runs.forEach(all::addAll);
    return all;
  }

  public ColumnType type() {
    return type;
  }

  public int size() {
    return size;
  }

  public boolean isNull(int index) {
    return nulls.get(Objects.checkIndex(index, size));
  }

  /**
   * A value as null, Boolean, Long (BigInteger for uint64), Float, Double, BigDecimal, String,
   * LocalDate, Instant, LocalDateTime or List.
   */
  public @Nullable Object get(int index) {
    return isNull(index) ? null : Boxing.get(this, index);
  }

  /** A view of all values, as {@link #get} gives them. */
  public List<@Nullable Object> asList() {
    return Boxing.list(this, 0, size);
  }

  public boolean bool(int index) {
    require(type.kind() == Kind.BOOLEAN);
    return word(index) != 0;
  }

  /**
   * An integer, with a uint64 as its bits; a date's days since 1970; or a timestamp's {@linkplain
   * ColumnType#ticksPerSecond ticks} since then.
   */
  public long number(int index) {
    require(holdsNumbers());
    return word(index);
  }

  /** A float or a double. */
  public double real(int index) {
    require(type.isFloatingPoint());
    return Double.longBitsToDouble(word(index));
  }

  public BigDecimal decimal(int index) {
    require(type.kind() == Kind.DECIMAL);
    long low = word(index);
    long high = ByteBuffer.wrap(bytes).getLong(index * Long.BYTES);
    return high == low >> 63
        ? BigDecimal.valueOf(low, type.scale())
        : new BigDecimal(
            new BigInteger(ByteBuffer.allocate(16).putLong(high).putLong(low).array()),
            type.scale());
  }

  public String text(int index) {
    require(type.kind() == Kind.STRING);
    return new String(bytes, start(index), end(index) - start(index), UTF_8);
  }

  /** A view of a string's bytes, which must not be changed. */
  public ByteBuffer utf8(int index) {
    return utf8(index, index + 1);
  }

  /** The same for a run of strings. */
  public ByteBuffer utf8(int first, int end) {
    require(type.kind() == Kind.STRING);
    return ByteBuffer.wrap(bytes).slice(start(first), start(end) - start(first));
  }

  /** The elements of all lists, one list after another. */
  public Values elements() {
    require(elements != null);
    return Objects.requireNonNull(elements);
  }

  /** Where a list starts in {@link #elements}. */
  public int start(int index) {
    return index == 0 ? 0 : end(index - 1);
  }

  /** Where a list ends in {@link #elements}. */
  public int end(int index) {
    require(varies());
    return (int) word(index);
  }

  /** About how much memory a value takes. */
  public long bytes(int index) {
    return bytes(index, index + 1);
  }

  /** About how much memory all values take. */
  public long bytes() {
    return bytes(0, size);
  }

  /**
   * Appends what {@link #get} returns, or any other value that this type holds exactly, such as
   * another kind of number or a String that spells one.
   *
   * @throws IllegalArgumentException if the value would change
   */
  public void add(@Nullable Object value) {
    Conversion.add(this, value, false);
  }

  public void addNull() {
    nulls.set(size);
    if (type.kind() == Kind.DECIMAL) {
      addDecimal(0, 0);
    } else {
      append(varies() ? start(size) : 0);
    }
  }

  public void addBool(boolean value) {
    require(type.kind() == Kind.BOOLEAN);
    append(value ? 1 : 0);
  }

  /** Appends what {@link #number} returns. */
  public void addNumber(long value) {
    require(holdsNumbers());
    int unused =
        Long.SIZE
            - (type.kind() == Kind.DATE
                ? Integer.SIZE
                : type.isInteger() ? type.bits() : Long.SIZE);
    if (value != (type.isUnsigned() ? value << unused >>> unused : value << unused >> unused)) {
      throw new ArithmeticException(value + " is out of the range of " + type);
    }
    append(value);
  }

  /** A column of floats rounds the value. */
  public void addReal(double value) {
    require(type.isFloatingPoint());
    append(Double.doubleToLongBits(type.kind() == Kind.FLOAT ? (float) value : value));
  }

  /** Throws an {@link ArithmeticException} if the value would lose digits. */
  public void addDecimal(BigDecimal value) {
    require(type.kind() == Kind.DECIMAL);
    // Without this check, a value such as 1e999999999 would be written out in full.
    BigDecimal bare = value.stripTrailingZeros();
    if (bare.signum() != 0
        && (bare.scale() > type.scale()
            || (long) bare.precision() - bare.scale() > type.precision() - type.scale())) {
      throw new ArithmeticException(value + " does not fit " + type);
    }
    BigInteger unscaled = bare.setScale(type.scale()).unscaledValue();
    addDecimal(unscaled.shiftRight(Long.SIZE).longValue(), unscaled.longValue());
  }

  public void addText(String value) {
    addUtf8(ByteBuffer.wrap(value.getBytes(UTF_8)));
  }

  /** Appends the string that remains in a buffer, whose position stays as it is. */
  public void addUtf8(ByteBuffer value) {
    require(type.kind() == Kind.STRING);
    int start = start(size);
    reserve(Math.addExact(start, value.remaining()));
    value.get(value.position(), bytes, start, value.remaining());
    append(start + (long) value.remaining());
  }

  /** Appends the list of what was added to {@link #elements} since the last one. */
  public void endList() {
    append(elements().size);
  }

  /** Appends one value of another column of the same type. */
  public void add(Values source, int index) {
    require(type.equals(source.type));
    if (source.isNull(index)) {
      addNull();
      return;
    }
    switch (type.kind()) {
      case STRING -> addUtf8(source.utf8(index));
      case DECIMAL ->
          addDecimal(ByteBuffer.wrap(source.bytes).getLong(index * Long.BYTES), source.word(index));
      case LIST -> {
        elements().addAll(source.elements(), source.start(index), source.end(index));
        endList();
      }
      default -> append(source.word(index));
    }
  }

  /**
   * Appends the values of another column of the same type, from {@code first} up to {@code end}.
   */
  public void addAll(Values source, int first, int end) {
    require(type.equals(source.type));
    if (type.kind() == Kind.DECIMAL || type.kind() == Kind.LIST) {
      for (int i = first; i < end; i++) {
        add(source, i);
      }
      return;
    }
    int shift = 0;
    if (type.kind() == Kind.STRING) {
      ByteBuffer text = source.utf8(first, end);
      reserve(Math.addExact(start(size), text.remaining()));
      text.get(bytes, start(size), text.remaining());
      shift = start(size) - source.start(first);
    }
    Objects.checkFromToIndex(first, end, source.size);
    source.nulls.get(first, end).stream().forEach(i -> nulls.set(size + i));
    reserveWords(size + end - first);
    for (int i = first, at = size; i < end; i++) {
      words[at++] = source.words[i] + shift;
    }
    size += end - first;
  }

  public void addAll(Values source) {
    addAll(source, 0, source.size);
  }

  /**
   * Compares a value with one of a column of the same type, in Spark SQL's order: nulls first,
   * strings by their bytes, -0 equal to 0, and NaN above all other numbers and equal to itself.
   */
  public int compare(int index, Values other, int otherIndex) {
    return ValueOrder.compare(this, index, other, otherIndex);
  }

  /**
   * Hashes a value and not its type: equal numbers hash alike, be they integers, floats or
   * decimals, and so do equal times in any unit. Only -0 differs from the 0 that it equals.
   */
  public long hash(int index) {
    return ValueHash.of(this, index);
  }

  private long bytes(int first, int end) {
    return (end - first) * (long) Long.BYTES
        + switch (type.kind()) {
          case STRING -> start(end) - start(first);
          case DECIMAL -> (end - first) * (long) Long.BYTES;
          case LIST -> elements().bytes(start(first), start(end));
          default -> 0;
        };
  }

  private void addDecimal(long high, long low) {
    reserve(Math.multiplyExact(size + 1, Long.BYTES));
    ByteBuffer.wrap(bytes).putLong(size * Long.BYTES, high);
    append(low);
  }

  private long word(int index) {
    return words[Objects.checkIndex(index, size)];
  }

  private void append(long word) {
    reserveWords(size + 1);
    words[size++] = word;
  }

  private void reserveWords(int capacity) {
    if (capacity > words.length) {
      words = Arrays.copyOf(words, grown(capacity));
    }
  }

  private void reserve(int capacity) {
    if (capacity > bytes.length) {
      bytes = Arrays.copyOf(bytes, grown(capacity));
    }
  }

  private static int grown(int needed) {
    return (int) Math.max(needed, Math.min(Integer.MAX_VALUE - 8, needed * 3L / 2 + 8));
  }

  private boolean varies() {
    return type.kind() == Kind.STRING || type.kind() == Kind.LIST;
  }

  private boolean holdsNumbers() {
    return type.isInteger() || type.kind() == Kind.DATE || type.isTimestamp();
  }

  private void require(boolean rightType) {
    if (!rightType) {
      throw new IllegalStateException("these values are of type " + type);
    }
  }
}
