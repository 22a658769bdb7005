/** Gathers the rows of an upsert from users' files. Nothing here loads Spark. */
package io.octex.builder.upsert;
