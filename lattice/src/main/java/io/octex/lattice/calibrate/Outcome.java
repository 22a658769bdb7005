package io.octex.lattice.calibrate;

import io.octex.lattice.engine.Effort;

/**
 * How an effort did on some queries.
 *
 * @param trusted the recall that it can be trusted for
 * @param cost what a query took, such as the bytes that it read
 * @param price what efforts are compared by
 */
public record Outcome(Effort effort, double recall, double trusted, double cost, double price) {}
