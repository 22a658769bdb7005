/**
 * The users' ids of loaded rows, and which of them a search may return. Filters and deletes both
 * become an {@link io.octex.runtime.filter.IdMask}, a bit for each id.
 */
package io.octex.runtime.filter;
