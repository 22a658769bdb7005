/**
 * The Java side of the Python package. Python calls it through JPype in its own process, and
 * through Py4J in Spark's. Arguments and reports cross as JSON, and queries and hits as Arrow
 * streams.
 */
@NullMarked
package io.octex.python;

import org.jspecify.annotations.NullMarked;
