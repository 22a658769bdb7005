/**
 * The file formats that are read, one package for each family. To add one, implement {@link
 * io.octex.files.spi.Format} in a new package here, and list it in {@link
 * io.octex.files.formats.Formats}.
 */
package io.octex.files.formats;
