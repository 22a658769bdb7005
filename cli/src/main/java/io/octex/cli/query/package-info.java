/**
 * Where {@code search} and {@code bench} get their queries: from files, or from the index's own
 * rows.
 */
package io.octex.cli.query;
