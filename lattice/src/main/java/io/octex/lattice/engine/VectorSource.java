package io.octex.lattice.engine;

/** Prepared float32 vectors that lie outside the engines. Safe for many threads. */
public interface VectorSource {
  /** Copies one row's little-endian bytes. */
  void copy(int row, byte[] target, int offset);
}
