/**
 * Keeps an open index in step with its storage. Each search sees one immutable {@link
 * io.octex.runtime.refresh.Snapshot}, which is replaced when a new version, delete, upsert or
 * calibration has been read.
 */
package io.octex.runtime.refresh;
