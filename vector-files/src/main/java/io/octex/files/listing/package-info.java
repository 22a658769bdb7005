/**
 * Finds the data files that a file name, a folder or a glob stands for. It leaves out the side
 * files of other tools, and refuses folders whose files are not simply their rows, such as a Delta
 * table's.
 */
package io.octex.files.listing;
