/**
 * Reads lists of ids to allow, deny or delete, from text, CSV or Parquet. A misread id would
 * silently match nothing, so whatever is in doubt is refused.
 */
package io.octex.files.ids;
