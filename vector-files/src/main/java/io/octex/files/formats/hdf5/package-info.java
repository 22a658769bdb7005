/**
 * Reads HDF5 datasets of vectors and ids, including the layout of ann-benchmarks. It refuses the
 * files that the HDF5 library would misread.
 */
package io.octex.files.formats.hdf5;
