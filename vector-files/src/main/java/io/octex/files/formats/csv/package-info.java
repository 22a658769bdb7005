/**
 * Reads CSV and TSV with a header and a column of vectors as text. The type of the ids is inferred
 * from their values.
 */
package io.octex.files.formats.csv;
