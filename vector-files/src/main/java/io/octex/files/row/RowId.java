package io.octex.files.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.lattice.column.Conversion;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.Limits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import org.jspecify.annotations.Nullable;

/** The id of the row that a cursor is on. It decides what makes an id bad. */
public final class RowId {
  // Unlike String's constructor, this reports what it cannot decode.
  private final CharsetDecoder decoder = UTF_8.newDecoder();

  private boolean present;
  private long number;
  private @Nullable String string;
  private @Nullable String fault;

  public void clear() {
    present = false;
    string = null;
    fault = null;
  }

  /** An unsigned id is given by its bits. */
  public void set(long id) {
    number = id;
    present = true;
  }

  public void set(BigInteger id, IdType type) {
    boolean unsigned = type == IdType.UINT64;
    if (unsigned ? id.signum() >= 0 && id.bitLength() <= Long.SIZE : id.bitLength() < Long.SIZE) {
      set(id.longValue());
    } else {
      reject(String.format("the id %.50s does not fit %s", id, unsigned ? "uint64" : "int64"));
    }
  }

  public void set(BigDecimal id, IdType type) {
    WholeNumbers.of(id)
        .ifPresentOrElse(
            whole -> set(whole, type),
            () -> reject(String.format("the id %.50s is not a whole number", id)));
  }

  /** Takes a value that was stored as a float of so many bytes. */
  public void setFloat(double id, int bytes) {
    if (id != Math.rint(id)) {
      reject("the id " + id + " is not a whole number");
    } else if (Math.abs(id) >= (double) WholeNumbers.limit(bytes)) {
      reject(
          "the id "
              + id
              + " may have been rounded to fit float"
              + Byte.SIZE * bytes
              + "; save the ids as integers");
    } else {
      set((long) id);
    }
  }

  public void set(String id) {
    if (Conversion.isUnicode(id)) {
      setString(id, id.getBytes(UTF_8).length);
    } else {
      reject("the id is not valid Unicode");
    }
  }

  public void setUtf8(ByteBuffer id) {
    int bytes = id.remaining();
    try {
      setString(decoder.decode(id).toString(), bytes);
    } catch (CharacterCodingException e) {
      reject("the id is not valid UTF-8");
    }
  }

  /** Rejects the id if it is too long. */
  public boolean allowsLength(int bytes) {
    if (bytes > Limits.MAX_ID_BYTES) {
      reject("the id has " + bytes + " bytes; the limit is " + Limits.MAX_ID_BYTES);
    }
    return bytes <= Limits.MAX_ID_BYTES;
  }

  private void setString(String id, int bytes) {
    if (allowsLength(bytes)) {
      string = id;
      present = true;
    }
  }

  public void rejectNull() {
    reject("the id is null");
  }

  public void reject(String cause) {
    fault = cause;
  }

  public @Nullable String fault() {
    return fault;
  }

  /** Whether the file gives this row a usable id. */
  public boolean isPresent() {
    return present;
  }

  public void addTo(Ids target) {
    if (string != null) {
      target.add(string);
    } else {
      target.add(number);
    }
  }

  public String text(IdType type) {
    Ids one = new Ids(type);
    addTo(one);
    return one.text(0);
  }
}
