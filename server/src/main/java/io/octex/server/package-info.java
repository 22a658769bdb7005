/**
 * The HTTP server of {@code octex serve}, which needs neither Spark nor the command line. {@link
 * io.octex.server.Server} lists the endpoints, and starts and drains them.
 */
package io.octex.server;
