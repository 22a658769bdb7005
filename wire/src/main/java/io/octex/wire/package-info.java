/**
 * One search request, and its forms and those of its answer in JSON and Arrow. The server, the
 * router and Python share them.
 */
package io.octex.wire;
