/** The values that an index stores with each id: their types, and runs of them in memory. */
package io.octex.lattice.column;
