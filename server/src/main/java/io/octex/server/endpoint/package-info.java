/**
 * One class for each path, with its requests and responses. A new endpoint implements {@link
 * io.octex.server.http.Endpoint} here, and is listed in {@code Server}.
 */
package io.octex.server.endpoint;
