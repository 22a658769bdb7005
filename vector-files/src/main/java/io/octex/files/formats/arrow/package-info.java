/**
 * Reads Arrow's file and stream formats. The record batches are located without loading them, so
 * that each task can start at its own.
 */
package io.octex.files.formats.arrow;
