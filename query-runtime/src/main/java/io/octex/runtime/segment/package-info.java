/**
 * The rows in the engines' memory. {@link io.octex.runtime.segment.Segments} is a list of segments
 * with live bits. A change makes a new list, which shares all segments but the last few.
 */
package io.octex.runtime.segment;
