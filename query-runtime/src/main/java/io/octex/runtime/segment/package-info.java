/**
 * Who owns the engines' memory. A loaded version is a list of segments, each of which counts its
 * own references, so several versions can share one and it is freed with the last of them.
 */
package io.octex.runtime.segment;
