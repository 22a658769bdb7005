package io.octex.runtime.audit;

import io.octex.lattice.filter.Condition;
import io.octex.runtime.filter.IdMask;
import java.util.List;

/**
 * A copy of a user's query, with its filter.
 *
 * @param conditions one for each segment
 */
record AuditedQuery(float[] vector, List<Condition> conditions, IdMask mask) {}
