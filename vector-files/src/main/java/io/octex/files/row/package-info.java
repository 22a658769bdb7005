/**
 * The row that a reader fills, and the rules that make its vector or its id bad. Every file format
 * and Spark table goes through them, so all accept the same values.
 */
package io.octex.files.row;
