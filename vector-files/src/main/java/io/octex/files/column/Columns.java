package io.octex.files.column;

import org.jspecify.annotations.Nullable;

/**
 * The columns that the user named. One left null is looked for, and an empty {@code id} asks for
 * row positions.
 */
public record Columns(@Nullable String id, @Nullable String vector) {
  public static final Columns AUTOMATIC = new Columns(null, null);

  /** For readers that have no use for the file's ids. */
  public static final Columns POSITIONS = new Columns("", null);

  public Columns withId(String name) {
    return new Columns(name, vector);
  }

  public Columns withVector(String name) {
    return new Columns(id, name);
  }
}
