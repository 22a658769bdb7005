/**
 * Finds the cheapest effort that reaches a recall, by trying efforts against exact search. A build,
 * the runtime and the benchmark all use it, each with its own way to search.
 */
package io.octex.lattice.calibrate;
