package io.octex.runtime.audit;

/**
 * What audits have measured of one k and target recall.
 *
 * @param queries how many the recall is from; none if the search is exact anyway
 * @param raise the steps by which the effort in use lies above the calibrated one
 */
public record AuditResult(int k, double target, double recall, long queries, int raise) {}
