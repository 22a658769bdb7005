/**
 * The API for searching an index, which starts at {@link io.octex.runtime.OctexIndex}. Hits and
 * metrics are in {@code io.octex.lattice.data}. The packages below this one are its implementation,
 * and may change in any release.
 */
package io.octex.runtime;
