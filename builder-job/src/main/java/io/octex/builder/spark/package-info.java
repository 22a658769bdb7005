/**
 * What builds and joins need from Spark itself: sessions, the scheduling of GPUs, progress,
 * serialization and local disk. Only {@link io.octex.builder.spark.SparkInternals} may use Spark's
 * private API.
 */
package io.octex.builder.spark;
