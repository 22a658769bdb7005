/**
 * Chooses a model from a sample of the input: how full vectors are stored, the sketch, and the
 * copies of the lattice. The same sample gives the same model on every host.
 */
package io.octex.lattice.fit;
