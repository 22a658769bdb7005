/**
 * Moves each input row to the task that writes its part, and each id to a task that looks for
 * duplicates. It also proves that the rows are those which the first scan digested.
 */
package io.octex.builder.shuffle;
