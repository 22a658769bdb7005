/**
 * The index on storage, as {@code docs/format.md} specifies it. This package has the types that all
 * the others use: the manifest of a build, the files that it names, and the ways in which they can
 * be unusable.
 */
package io.octex.format;
