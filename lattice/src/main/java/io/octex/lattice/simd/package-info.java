/**
 * The CPU's inner loops, and the tables of rows that they read. Each loop has a version in the
 * JDK's Vector API and a plain counterpart, which give the same bits.
 */
package io.octex.lattice.simd;
