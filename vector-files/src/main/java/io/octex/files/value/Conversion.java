package io.octex.files.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.ColumnType.Kind;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.Limits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a reader found into a value of its column's type, and refuses what that would change.
 * A reader gives null, an object as {@link Values#get} does, a ByteBuffer of UTF-8, a {@link
 * Literal} or a {@link BadValue}. For one thread.
 */
public final class Conversion {
  // Unlike String's conversions, these report what they cannot convert.
  private final CharsetDecoder decoder = UTF_8.newDecoder();
  private final CharsetEncoder encoder = UTF_8.newEncoder();
  private final CharBuffer scratch = CharBuffer.allocate(1 << 10);

  /** Appends the value, or else a null and says what is wrong with the value. */
  public Optional<BadValue> add(@Nullable Object value, Values target) {
    BadValue fault = tryAdd(value, target);
    if (fault != null) {
      target.addNull();
    }
    return Optional.ofNullable(fault);
  }

  private @Nullable BadValue tryAdd(@Nullable Object value, Values target) {
    ColumnType type = target.type();
    if (value instanceof BadValue bad) {
      return bad;
    } else if (value == null
        || (type.kind() != Kind.STRING
            && value instanceof Literal literal
            && literal.isNullWord())) {
      target.addNull();
      return null;
    } else if (type.kind() == Kind.STRING) {
      return addString(value, target);
    }
    String text = textOf(value);
    Object typed = text == null ? value : new Literal(text).read(type);
    if (type.kind() == Kind.LIST && typed instanceof List<?> elements) {
      return addList(elements, target);
    }
    try {
      if (typed instanceof Long number && type.isInteger() && (number >= 0 || !type.isUnsigned())) {
        target.addNumber(number);
      } else {
        target.add(asPrinted(typed, type));
      }
      return null;
    } catch (ArithmeticException | IllegalArgumentException e) {
      return misfit(value, type);
    }
  }

  /**
   * The double 19.99 is neither the decimal nor the float of those digits, but it is what the user
   * means by both.
   */
  private static Object asPrinted(Object value, ColumnType type) {
    if (type.kind() == Kind.DECIMAL && (value instanceof Double || value instanceof Float)) {
      return new BigDecimal(value.toString());
    }
    return type.kind() == Kind.FLOAT
            && value instanceof Double real
            && real == Double.parseDouble(Float.toString(real.floatValue()))
        ? real.floatValue()
        : value;
  }

  private @Nullable BadValue addString(Object value, Values target) {
    ByteBuffer bytes;
    if (value instanceof ByteBuffer given) {
      bytes = given;
      if (!isUtf8(bytes.duplicate())) {
        return new BadValue("holds text that is not valid UTF-8");
      }
    } else {
      String text =
          value instanceof Long || value instanceof BigInteger ? value.toString() : textOf(value);
      if (text == null) {
        return misfit(value, ColumnType.STRING);
      }
      try {
        bytes = encoder.encode(CharBuffer.wrap(text.toCharArray()));
      } catch (CharacterCodingException e) {
        return new BadValue("holds text that is not valid Unicode");
      }
    }
    if (bytes.remaining() > Limits.MAX_VALUE_BYTES) {
      return BadValue.TOO_LARGE;
    }
    target.addUtf8(bytes);
    return null;
  }

  private @Nullable BadValue addList(List<?> list, Values target) {
    Values elements = new Values(target.elements().type());
    for (Object element : list) {
      BadValue fault = tryAdd(element, elements);
      if (fault != null || elements.bytes() > Limits.MAX_VALUE_BYTES) {
        return Objects.requireNonNullElse(fault, BadValue.TOO_LARGE);
      }
    }
    target.elements().addAll(elements);
    target.endList();
    return null;
  }

  private boolean isUtf8(ByteBuffer bytes) {
    decoder.reset();
    while (decoder.decode(bytes, scratch.clear(), true).isOverflow()) {
      // Only whether the bytes can be decoded matters.
    }
    return !bytes.hasRemaining();
  }

  private static @Nullable String textOf(Object value) {
    if (value instanceof ByteBuffer bytes) {
      return UTF_8.decode(bytes.duplicate()).toString();
    }
    return value instanceof Literal literal
        ? literal.text()
        : value instanceof String text ? text : null;
  }

  private static BadValue misfit(Object value, ColumnType type) {
    String text = textOf(value);
    Object shown =
        text != null ? String.format("\"%.40s\"", text) : value instanceof List ? "a list" : value;
    return new BadValue("holds " + shown + ", which does not fit " + type);
  }
}
