/**
 * The columns of loaded segments. Their values lie in a mapped scratch file, so they take neither
 * heap nor GPU memory. A column that a predicate reads also gets a {@link
 * io.octex.runtime.column.Dictionary} of its distinct values, and a rank for each position.
 */
package io.octex.runtime.column;
