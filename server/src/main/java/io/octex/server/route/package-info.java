/**
 * The router's work. {@code Fleet} polls the backends, {@code RouteChooser} picks the one state
 * that answers come from, and {@code RoutedSearch} sends a search to backends that together have
 * each shard of that state once, and merges their answers.
 */
@NullMarked
package io.octex.server.route;

import org.jspecify.annotations.NullMarked;
