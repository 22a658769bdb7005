/**
 * The API for building an index and joining with it on Spark: {@link
 * io.octex.builder.IndexBuilder}, {@link io.octex.builder.IndexJoiner}, and their options and
 * reports. The subpackages do the work. They are no part of the API, and never depend on this
 * package.
 */
package io.octex.builder;
