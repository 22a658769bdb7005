/** Finds the upserts that a build takes over, and removes from the log what no build needs. */
package io.octex.format.settle;
