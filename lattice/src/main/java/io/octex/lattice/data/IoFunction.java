package io.octex.lattice.data;

import java.io.IOException;

/** A function that may read from or write to storage. */
public interface IoFunction<T, R> {
  R apply(T input) throws IOException;
}
