/**
 * Reads Parquet page by page, so that no row group has to fit the heap. A vector may be a list, a
 * Spark ML vector or text.
 */
package io.octex.files.formats.parquet;
