/**
 * The measurements of {@code octex bench}: recall against speed at rising efforts, and the latency
 * of the Java API. It also writes and plots their results.
 */
package io.octex.cli.bench;
