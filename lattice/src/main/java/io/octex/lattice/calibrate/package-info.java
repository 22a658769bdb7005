/**
 * Finds the cheapest effort that reaches each recall at each k, by trying efforts on a shard
 * against exact search. Cost is counted in bytes read and never in time, so every engine finds the
 * same efforts.
 */
package io.octex.lattice.calibrate;
