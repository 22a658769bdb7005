/**
 * Searches an index for every row of a table of queries. {@link io.octex.join.JoinPipeline} plans a
 * few long tasks, each of which loads the shards once and streams its queries past them.
 */
package io.octex.join;
