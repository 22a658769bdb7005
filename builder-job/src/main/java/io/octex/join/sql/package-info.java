/**
 * The table function {@code octex_search}, which runs a join inside a query of Spark SQL. Spark has
 * no public API for such a function, so this package may use its private one.
 */
package io.octex.join.sql;
