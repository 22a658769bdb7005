/** Searches and their answers as JSON and as Arrow streams. */
@NullMarked
package io.octex.server.wire;

import org.jspecify.annotations.NullMarked;
