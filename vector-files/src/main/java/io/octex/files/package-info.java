/**
 * Reads users' vector files, on any Hadoop file system and without Spark. {@link
 * io.octex.files.VectorFiles} checks an input and cuts it into splits, which tasks read block by
 * block. Each file format has a package under {@code formats}.
 */
package io.octex.files;
