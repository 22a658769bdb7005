/**
 * Reads JSON Lines, and files that are one array of objects. They state neither their rows nor
 * their types, so inspecting one takes a pass over it.
 */
package io.octex.files.formats.json;
