/** Checked search requests, and the queue in which small ones come to share a call to the index. */
@NullMarked
package io.octex.server.search;

import org.jspecify.annotations.NullMarked;
