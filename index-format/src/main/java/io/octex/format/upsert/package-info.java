/** Checks and stores upserts and deletes, and merges the entries of the log. */
package io.octex.format.upsert;
