/**
 * The language of {@code where}: a subset of Spark SQL, with the same meaning. A {@link
 * io.octex.runtime.predicate.Predicate} is parsed once. The {@link
 * io.octex.runtime.predicate.Binder} then checks it against an index's columns, and turns it into
 * ranges of ranks for each query and segment.
 */
package io.octex.runtime.predicate;
