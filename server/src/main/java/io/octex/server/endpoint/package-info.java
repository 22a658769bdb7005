/**
 * What answers each path, and the queue in which small searches come to share a call to the index.
 */
package io.octex.server.endpoint;
