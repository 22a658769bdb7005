/**
 * Reads the formats that hold a bare matrix and no ids: NumPy, vecs and big-ann. HDF5 and ground
 * truth use its {@link io.octex.files.formats.matrix.Matrix} too.
 */
package io.octex.files.formats.matrix;
