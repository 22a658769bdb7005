/**
 * The values that every module passes around: metrics, ids, hits, hashes and limits. Of these,
 * {@link io.octex.lattice.data.Hits}, {@link io.octex.lattice.data.IdType} and {@link
 * io.octex.lattice.data.Metric} are users' API.
 */
package io.octex.lattice.data;
