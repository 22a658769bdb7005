/**
 * Which build is live, and how that changes: commits, writers' leases, promotion, rollback and
 * pruning. No step needs a lock or an exclusive create, so all of it works on object storage.
 */
package io.octex.format.history;
