/**
 * What a file format implements, and the steps that formats share. A {@link
 * io.octex.files.spi.Format} inspects a file on the driver and cuts it into pieces, each of which
 * one task reads row by row.
 */
package io.octex.files.spi;
