/**
 * Opens files on a Hadoop file system, as bytes or as text. It tells a damaged file, which is the
 * user's to fix, from failing storage, which a retry may cure.
 */
package io.octex.files.io;
