/**
 * Turns files, tables and Datasets into one form, an RDD of blocks of ids and vectors. The readers
 * of file formats are in {@code io.octex.files}; the decoding of Spark's own rows is here.
 */
package io.octex.builder.input;
