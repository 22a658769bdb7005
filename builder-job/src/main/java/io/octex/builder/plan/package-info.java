/**
 * Decides what a build will write: its id, its model, and its shards and parts. All of it follows
 * from one scan of the input and from the options, never from the cluster. Nothing here starts
 * Spark.
 */
package io.octex.builder.plan;
