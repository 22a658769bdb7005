/**
 * Keeps the recall of real queries. A sample of them is compared with exact search, and the effort
 * is raised above the calibrated one for as long as they get less than their target.
 */
package io.octex.runtime.audit;
