/**
 * The log of upserts, which changes an index between its builds.
 *
 * <p>The log is a set of entries, and every change in them carries the sequence of the upsert that
 * made it. The change with the highest sequence rules its id, in whichever entry it lies. So
 * entries may land in any order, and a merge may be repeated, raced or abandoned.
 */
package io.octex.format.log;
