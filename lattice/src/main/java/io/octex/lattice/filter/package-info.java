/**
 * Filters as the engines see them. Values are replaced by their ranks, so every comparison of any
 * type is a test of integer ranges, and the ids that pass one test can be listed without a search.
 * A <em>position</em> is an id's place in its shard; a row has several if it stands for twins.
 */
package io.octex.lattice.filter;
