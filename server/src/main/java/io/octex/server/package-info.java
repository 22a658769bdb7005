/**
 * The HTTP services of {@code octex serve} and {@code octex route}, which need neither Spark nor
 * the command line. {@link io.octex.server.Server} and {@link io.octex.server.Router} list their
 * endpoints.
 */
package io.octex.server;
