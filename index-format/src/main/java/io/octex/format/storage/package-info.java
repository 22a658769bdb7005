/**
 * Files under an index's root, on any Hadoop file system: atomic writes, checksummed reads,
 * complete listings and timeouts. It knows nothing of what the files hold.
 */
package io.octex.format.storage;
