/**
 * The entry points: {@link io.octex.cli.Octex}, which lists the commands and turns failures into
 * exit statuses, and the writer of the quickstart's sample data. Nothing in this module is an API.
 */
package io.octex.cli;
