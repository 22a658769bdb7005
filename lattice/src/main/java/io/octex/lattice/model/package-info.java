/**
 * What all shards of an index share, and the paper's mathematics on it: from a vector to its
 * sketch, and from a sketch to its E8 fragments. The kernels have counterparts of these steps.
 */
package io.octex.lattice.model;
