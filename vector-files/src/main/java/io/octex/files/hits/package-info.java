/**
 * Writes search results as Parquet or JSON Lines. A result file appears only once it is complete.
 */
package io.octex.files.hits;
