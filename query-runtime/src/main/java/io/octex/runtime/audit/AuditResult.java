package io.octex.runtime.audit;

/**
 * What audits have measured of one k and target recall.
 *
 * @param filtered whether it is of the searches with a filter, which have a raise of their own
 * @param queries how many the recall is from; none if the search is exact anyway
 * @param raise the steps by which the effort in use lies above the calibrated one
 */
public record AuditResult(
    int k, double target, boolean filtered, double recall, long queries, int raise) {}
