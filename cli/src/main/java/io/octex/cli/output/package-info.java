/**
 * What the commands print: results as lines or as JSON on standard output, and progress and
 * messages on standard error. The exit statuses are here too.
 */
package io.octex.cli.output;
