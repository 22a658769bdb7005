/**
 * The ids that are hidden from every version of an index. A delete that cannot be read is never
 * taken for one that does not exist.
 */
package io.octex.format.deletes;
