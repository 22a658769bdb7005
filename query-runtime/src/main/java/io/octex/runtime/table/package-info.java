/**
 * Searches for a table of queries, in which each has an id and may have columns of its own. The
 * commands {@code search}, {@code bench} and {@code join} share this, so that they agree.
 */
package io.octex.runtime.table;
