/**
 * What the endpoints share: the loaded index, whether the server is stopping, the health of its
 * engine, and its metrics. All of it is safe for many threads.
 */
package io.octex.server.state;
