/**
 * What an engine does: it holds shards, builds their lists and neighbor rows, and searches them in
 * batches. Builds, calibration and the runtime use only these interfaces, so they work alike on a
 * CPU and a GPU.
 */
package io.octex.lattice.engine;
