/**
 * Learns each search's effort from real queries, and keeps checking it. {@link
 * io.octex.runtime.audit.Audits} hands a call to the learner of its kind, which answers exactly or
 * generously until a sample, compared with exact search, has shown what is enough.
 */
package io.octex.runtime.audit;
