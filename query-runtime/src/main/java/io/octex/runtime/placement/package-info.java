/**
 * The engines of an open index, and which of them holds which shard. A placement is decided from
 * sizes alone, so what cannot fit is refused before anything is loaded.
 */
package io.octex.runtime.placement;
