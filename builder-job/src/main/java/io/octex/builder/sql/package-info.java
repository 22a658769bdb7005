/** The name by which users add {@code io.octex.join.sql} to a session. */
package io.octex.builder.sql;
