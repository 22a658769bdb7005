/**
 * HTTP on Netty, whatever is being served: connections, access, limits and errors. One thread does
 * all of it and never blocks, so a slow client holds no thread.
 */
package io.octex.server.http;
