/**
 * The Arrow files of an index: the model, the parts, the lists, the neighbor rows and deleted ids.
 * {@link io.octex.format.tables.BuildFiles} names a build's files, and moves their contents between
 * storage and an engine.
 */
package io.octex.format.tables;
