/**
 * One class for each path, with its requests and responses. A new endpoint implements {@link
 * io.octex.server.http.Endpoint} here, and is listed in {@code Server} or {@code Router}.
 */
package io.octex.server.endpoint;
