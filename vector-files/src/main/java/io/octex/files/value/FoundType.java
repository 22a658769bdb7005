package io.octex.files.value;

/** What one file says of a column's type: a schema states it, and text only suggests it. */
public sealed interface FoundType permits InferredType, TypeGuess {}
