/**
 * Chooses a table's vector and id columns by their names and types. The rules are the same for
 * every file format and for Spark tables, and they refuse to guess when there is doubt.
 */
package io.octex.files.column;
