/**
 * The columns that are read with each id: which type a column gets where files differ or state
 * none, and how each value becomes exactly that type. The rules are the same for every file format
 * and for Spark tables.
 */
package io.octex.files.value;
